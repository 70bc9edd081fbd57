import type { CommandEntry } from '../command.js';

export const DEMO_COMMANDS: readonly CommandEntry[] = [
  { name: 'demo', summary: 'Watch aac steer a scripted agent, offline', load: () => import('../commands/demo.js') },
];
