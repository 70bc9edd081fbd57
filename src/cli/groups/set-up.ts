import type { CommandEntry } from '../command.js';

export const SET_UP: readonly CommandEntry[] = [
  {
    name: 'init',
    summary: 'Write a commented aac.yaml from what is found here',
    load: () => import('../commands/init.js'),
  },
  {
    name: 'doctor',
    summary: 'Check the set-up, and say what mends each problem',
    load: () => import('../commands/doctor.js'),
  },
  {
    name: 'trust',
    summary: "Allow a project's aac.yaml to run commands",
    load: () => import('../commands/trust.js'),
  },
  {
    name: 'recover',
    summary: 'Finish or undo an interrupted install or stack apply',
    load: () => import('../commands/recover.js'),
  },
  {
    name: 'adapters',
    summary: 'The agents that aac knows, their versions and levers',
    load: () => import('../commands/adapters.js'),
  },
  {
    name: 'adapter install',
    summary: 'Check and add a third-party bridge',
    load: () => import('../commands/adapter/install.js'),
  },
  {
    name: 'adapter list',
    summary: 'The third-party bridges, and whether they load',
    load: () => import('../commands/adapter/list.js'),
  },
  {
    name: 'adapter remove',
    summary: 'Remove a third-party bridge',
    load: () => import('../commands/adapter/remove.js'),
  },
];
