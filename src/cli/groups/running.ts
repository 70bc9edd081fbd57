import type { CommandEntry } from '../command.js';
import { PROXY } from './proxy.js';

export const RUNNING: readonly CommandEntry[] = [
  PROXY,
  {
    name: 'run',
    summary: 'Solve a task on the cheapest model that passes your check',
    startsRuns: true,
    load: () => import('../commands/run.js'),
  },
  {
    name: 'connect',
    startsRuns: true,
    summary: 'The same as proxy, for an agent named in aac.yaml',
    load: () => import('../commands/connect.js'),
  },
  {
    name: 'approve',
    summary: 'Approve or reject a stage of a workflow that waits',
    load: () => import('../commands/approve.js'),
  },
  { name: 'stop', summary: 'End a live run', load: () => import('../commands/stop.js') },
  { name: 'demo', summary: 'Watch aac steer a scripted agent, offline', load: () => import('../commands/demo.js') },
];
