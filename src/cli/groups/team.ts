import type { CommandEntry } from '../command.js';

export const TEAM: readonly CommandEntry[] = [
  {
    name: 'team status',
    summary: "The team's caps and spend, and the runs that wait to be uploaded",
    load: () => import('../commands/team/status.js'),
  },
  {
    name: 'team budget',
    summary: 'Set the daily and monthly caps of the team or a project',
    load: () => import('../commands/team/budget.js'),
  },
  {
    name: 'team sync',
    summary: 'Upload the runs that are still waiting',
    load: () => import('../commands/team/sync.js'),
  },
  {
    name: 'team forget',
    summary: 'Withdraw a shared experience from the team',
    load: () => import('../commands/team/forget.js'),
  },
];
