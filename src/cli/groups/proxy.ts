import type { CommandEntry } from '../command.js';

/** Apart from its group, so that its own bundle holds no other command. */
export const PROXY: CommandEntry = {
  name: 'proxy',
  startsRuns: true,
  summary: 'Run an agent with a live view, exact costs and limits',
  load: () => import('../commands/proxy.js'),
};
