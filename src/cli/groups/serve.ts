import type { CommandEntry } from '../command.js';

export const INVENTORY_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'adapters',
    summary: 'The agents that aac knows, their versions and levers',
    load: () => import('../commands/adapters.js'),
  },
  { name: 'models', summary: 'The known models, with tier and price', load: () => import('../commands/models.js') },
  { name: 'tools', summary: 'The known tools and sub-agents', load: () => import('../commands/tools.js') },
];

export const SERVE_COMMANDS: readonly CommandEntry[] = [
  {
    name: 'init',
    summary: 'Write a commented aac.yaml from what is found here',
    load: () => import('../commands/init.js'),
  },
  {
    name: 'doctor',
    summary: 'Check the set-up, and say what mends each problem',
    load: () => import('../commands/doctor.js'),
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

/** It is handed the commands, because the registry that lists them imports this file. */
export function completionEntry(commands: () => readonly CommandEntry[]): CommandEntry {
  return {
    name: 'completion',
    summary: 'Print the completion script for a shell',
    load: async () => ({ default: (await import('../commands/completion/command.js')).completionCommand(commands()) }),
  };
}
