import type { CommandEntry } from '../command.js';

export const HISTORY: readonly CommandEntry[] = [
  {
    name: 'status',
    summary: "Live and recent runs, and today's spend",
    load: () => import('../commands/status.js'),
  },
  { name: 'logs', summary: 'The latest decisions, with their reasons', load: () => import('../commands/logs.js') },
  { name: 'report', summary: 'Show spend, waste and savings', load: () => import('../commands/report.js') },
  {
    name: 'tune',
    summary: 'Find and set what makes long sessions cheaper',
    load: () => import('../commands/tune/command.js'),
  },
  {
    name: 'dashboard',
    summary: 'Live runs, spend and savings in the browser',
    load: () => import('../commands/dashboard.js'),
  },
  {
    name: 'explain',
    summary: "Show why each of a run's decisions was made",
    load: () => import('../commands/explain.js'),
  },
  {
    name: 'replay',
    summary: 'Run recordings or logs through the loop again',
    load: () => import('../commands/replay.js'),
  },
  {
    name: 'import',
    summary: "Add the spend in your agents' existing logs",
    load: () => import('../commands/import.js'),
  },
  { name: 'export', summary: 'Write a run as NDJSON that replays', load: () => import('../commands/export.js') },
  { name: 'prune', summary: 'Shrink the store, keeping its totals', load: () => import('../commands/prune.js') },
];
