import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';
import { flagsToEdit, readCommand, taskCommand } from './command.js';
import { DroidSession } from './droid-session.js';
import { LEVERS, observe } from './observe.js';
import { factoryFolder } from './settings.js';

export const droid: Bridge = {
  name: 'droid',
  executable: 'droid',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  // Claude Code's first line is much the same, but names its permission mode.
  detectLine: (line) =>
    'factoryApiVersion' in line ||
    (line.subtype === 'init' && 'reasoning_effort' in line && !('permissionMode' in line)),
  observe: (host) => observe(host, new DroidSession(host)),
  steer: async (host) => (await import('./steer.js')).steer(host),
  taskCommand,
  models: { small: 'claude-haiku-4-5-20251001', large: 'claude-opus-5' },
  flagsToEdit: async ({ command }) => flagsToEdit(command),
  logFolders: (env) => [join(factoryFolder(env), 'sessions')],
  logReader: async () => (await import('./log.js')).logReader,
};
