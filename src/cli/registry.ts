import type { CommandEntry, CommandGroup } from './command.js';
import { DASHBOARD_COMMANDS } from './groups/dashboard.js';
import { DEMO_COMMANDS } from './groups/demo.js';
import { EXPERIENCE_COMMANDS } from './groups/experience.js';
import { INSTALL_COMMANDS } from './groups/install.js';
import { LEARNING_COMMANDS } from './groups/learning.js';
import { REPORTS_COMMANDS } from './groups/reports.js';
import { completionEntry, INVENTORY_COMMANDS, SERVE_COMMANDS } from './groups/serve.js';
import { STACK_COMMANDS } from './groups/stack.js';
import { TASKS_COMMANDS } from './groups/tasks.js';
import { TEAM_COMMANDS } from './groups/team.js';

export const COMMAND_GROUPS: readonly CommandGroup[] = [
  {
    title: 'Run an agent',
    commands: [
      {
        name: 'proxy',
        startsRuns: true,
        summary: 'Run an agent with a live view, exact costs and limits',
        load: () => import('./commands/proxy.js'),
      },
      ...TASKS_COMMANDS,
      {
        name: 'connect',
        startsRuns: true,
        summary: 'The same as proxy, for an agent named in aac.yaml',
        load: () => import('./commands/connect.js'),
      },
      { name: 'stop', summary: 'End a live run', load: () => import('./commands/stop.js') },
      ...DEMO_COMMANDS,
    ],
  },
  {
    title: 'See what happened',
    commands: [
      {
        name: 'status',
        summary: "Live and recent runs, and today's spend",
        load: () => import('./commands/status.js'),
      },
      { name: 'logs', summary: 'The latest decisions, with their reasons', load: () => import('./commands/logs.js') },
      {
        name: 'replay',
        summary: 'Run recordings or logs through the loop again',
        load: () => import('./commands/replay.js'),
      },
      ...REPORTS_COMMANDS,
      ...DASHBOARD_COMMANDS,
      ...EXPERIENCE_COMMANDS,
    ],
  },
  {
    title: 'Choose models',
    commands: [
      {
        name: 'route',
        summary: 'One decision, with the candidates and why each lost',
        load: () => import('./commands/route.js'),
      },
      ...INVENTORY_COMMANDS,
      ...LEARNING_COMMANDS,
    ],
  },
  {
    title: 'Set up',
    commands: [
      ...INSTALL_COMMANDS,
      {
        name: 'trust',
        summary: "Allow a project's aac.yaml to run commands",
        load: () => import('./commands/trust.js'),
      },
      ...SERVE_COMMANDS,
      completionEntry(() => COMMANDS),
    ],
  },
  { title: 'Share with a team', commands: TEAM_COMMANDS },
  { title: 'Choose skills', commands: STACK_COMMANDS },
];

export const COMMANDS: readonly CommandEntry[] = COMMAND_GROUPS.flatMap((group) => group.commands);
