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
  {
    name: 'adapter install',
    summary: 'Check and add a third-party bridge',
    load: () => import('../commands/adapter/install.js'),
  },
  {
    name: 'adapter list',
    summary: 'The third-party bridges, and whether they load',
    load: () => import('../commands/adapter/list.js'),
  },
  {
    name: 'adapter remove',
    summary: 'Remove a third-party bridge',
    load: () => import('../commands/adapter/remove.js'),
  },
];
