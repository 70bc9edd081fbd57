import type { CommandEntry } from '../command.js';

export const SERVE_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'serve',
    summary: 'Keep aac warm for hooks, and take agents over HTTP',
    load: () => import('../commands/serve.js'),
  },
];
