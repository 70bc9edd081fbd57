import type { CommandEntry } from '../command.js';

export const DASHBOARD_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'dashboard',
    summary: 'Live runs, spend and savings in the browser',
    load: () => import('../commands/dashboard.js'),
  },
];
