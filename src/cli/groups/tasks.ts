import type { CommandEntry } from '../command.js';

export const TASKS_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'run',
    summary: 'Solve a task on the cheapest model that passes your check',
    startsRuns: true,
    load: () => import('../commands/run.js'),
  },
  {
    name: 'worktrees list',
    summary: 'Unfinished tasks, and the worktrees that they left',
    load: () => import('../commands/worktrees-list.js'),
  },
  {
    name: 'worktrees clean',
    summary: 'Remove leftover worktrees, keeping the work in them',
    load: () => import('../commands/worktrees-clean.js'),
  },
];
