import type { Bridge } from '../../protocol/bridge.js';
import { isObject } from '../../protocol/json.js';
import { readCommand, taskCommand } from './command.js';
import { sessionsFolder } from './folders.js';
import { LEVERS, observe } from './observe.js';

export const copilot: Bridge = {
  name: 'copilot',
  executable: 'copilot',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  detectLine: ({ type, data, parentId, timestamp }) =>
    parentId !== undefined &&
    typeof timestamp === 'string' &&
    isObject(data) &&
    /^(session|user|assistant)\./.test(String(type)),
  observe,
  steer: async (host) => (await import('./steer/attach.js')).attach(host),
  taskCommand,
  // The user's own provider has other models than GitHub.
  get models() {
    return process.env.COPILOT_PROVIDER_BASE_URL ? undefined : { small: 'claude-haiku-4.5', large: 'claude-opus-5.5' };
  },
  flagsToEdit: async (host) => (await import('./permissions.js')).flagsToEdit(host),
  logFolders: (env) => [sessionsFolder(env)],
  logReader: async () => (await import('./log.js')).logReader,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('./installed/hook-reader.js')).hookReader,
};
