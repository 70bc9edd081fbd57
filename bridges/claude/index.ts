import type { Bridge } from '../../protocol/bridge.js';
import { isClaudeCommand, taskCommand } from './command-line.js';
import { isClaudeLine } from './detect.js';
import { logFolders } from './folders.js';
import { LEVERS } from './levers.js';
import { observe } from './observe.js';
import { skillFolders } from './skills.js';

export const claude: Bridge = {
  name: 'claude',
  executable: 'claude',
  levers: LEVERS,
  detectCommand: isClaudeCommand,
  detectLine: isClaudeLine,
  observe,
  steer: async (host) => (await import('./steer/attach.js')).attach(host),
  taskCommand,
  models: { small: 'haiku', large: 'opus' },
  flagsToEdit: async (host) => (await import('./edit-permission.js')).flagsToEdit(host),
  skillFolders,
  logFolders,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('./installed/hook-reader.js')).hookReader,
  tuner: async () => (await import('./tuner.js')).tuner,
};
