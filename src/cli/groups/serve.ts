import type { CommandEntry } from '../command.js';

export const SERVE_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'serve',
    summary: 'Keep aac warm for hooks, and take agents over HTTP',
    load: () => import('../commands/serve.js'),
  },
  {
    name: 'mcp',
    summary: 'Offer decisions and look-ups as MCP tools, on stdio',
    load: () => import('../commands/mcp.js'),
  },
];
