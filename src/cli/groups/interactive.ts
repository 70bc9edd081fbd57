import type { CommandEntry } from '../command.js';

export const INTERACTIVE: readonly CommandEntry[] = [
  {
    name: 'install',
    summary: 'Get the ledger, limits and loop guard in interactive sessions',
    load: () => import('../commands/install/install.js'),
  },
  { name: 'uninstall', summary: 'Take out what install added', load: () => import('../commands/install/uninstall.js') },
  {
    name: 'lift',
    summary: 'Let interactive sessions pass their limits for a while',
    load: () => import('../commands/install/lift.js'),
  },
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
  { name: 'hook', summary: "Answer one of a harness's hooks", load: () => import('../commands/install/hook.js') },
  {
    name: 'statusline',
    summary: "The spend and the nearest limit, for a harness's status line",
    load: () => import('../commands/install/statusline.js'),
  },
];
