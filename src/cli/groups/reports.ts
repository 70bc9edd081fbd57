import type { CommandEntry } from '../command.js';

export const REPORTS_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'import',
    summary: "Add the spend in your agents' existing logs",
    load: () => import('../commands/import.js'),
  },
  { name: 'report', summary: 'Show spend, waste and savings', load: () => import('../commands/report.js') },
  {
    name: 'explain',
    summary: "Show why each of a run's decisions was made",
    load: () => import('../commands/explain.js'),
  },
  { name: 'export', summary: 'Write a run as NDJSON that replays', load: () => import('../commands/export.js') },
  { name: 'prune', summary: 'Shrink the store, keeping its totals', load: () => import('../commands/prune.js') },
];
