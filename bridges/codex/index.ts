import type { Bridge } from '../../protocol/bridge.js';
import { argumentsOf } from '../kit/command-line.js';
import { logFolders } from './folders.js';
import { formatOf } from './formats.js';
import { taskCommand } from './invocation.js';
import { observe } from './observe.js';
import { skillFolders } from './skills.js';

export const codex: Bridge = {
  name: 'codex',
  executable: 'codex',
  levers: ['meter', 'switch', 'effort', 'nudge', 'veto', 'stop', 'compact'],
  detectCommand: (command) => argumentsOf(command, ['codex']) !== undefined,
  detectLine: (line) => formatOf(line) !== undefined,
  observe,
  steer: async (host) => (await import('./steering/steer.js')).steer(host),
  taskCommand,
  models: { small: 'gpt-6-luna', large: 'gpt-6.2-sol' },
  flagsToEdit: async (host) => (await import('./edit-permission.js')).flagsToEdit(host),
  skillFolders,
  logFolders,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('./installed/hook-reader.js')).hookReader,
  tuner: async () => (await import('./tuner.js')).tuner,
};
