import type { CommandEntry } from '../command.js';

export const TASKS: readonly CommandEntry[] = [
  {
    name: 'experience list',
    summary: 'The verified results, failures and answers that are kept',
    load: () => import('../commands/experience/list.js'),
  },
  {
    name: 'experience show',
    summary: 'One of them, with its steps and its patch',
    load: () => import('../commands/experience/show.js'),
  },
  {
    name: 'experience forget',
    summary: 'Delete some or all of them',
    load: () => import('../commands/experience/forget.js'),
  },
  {
    name: 'worktrees list',
    summary: 'Unfinished tasks, their worktrees, and the warm workspaces',
    load: () => import('../commands/worktrees-list.js'),
  },
  {
    name: 'worktrees clean',
    summary: 'Remove leftover and warm worktrees, keeping the work in them',
    load: () => import('../commands/worktrees-clean.js'),
  },
];
