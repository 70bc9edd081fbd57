import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';
import { entriesOf } from '../kit/log-places.js';
import { readCommand, taskCommand } from './command.js';
import { LEVERS } from './levers.js';
import { observe } from './observe.js';
import { userHome } from './settings.js';
import { isGeminiLine } from './stream.js';

export const gemini: Bridge = {
  name: 'gemini',
  executable: 'gemini',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  detectLine: isGeminiLine,
  observe,
  steer: async (host) => (await import('./steer/attach.js')).attach(host),
  taskCommand,
  models: { small: 'gemini-3.5-flash-lite', large: 'gemini-3.1-pro-preview' },
  flagsToEdit: async (host) => (await import('./edit-permission.js')).flagsToEdit(host),
  // The rest of a project's folder is large, and is no log.
  logFolders(env) {
    const projects = join(userHome(env), '.gemini', 'tmp');
    const chats = entriesOf(projects).map((project) => join(project, 'chats'));
    return chats.length > 0 ? chats : [projects];
  },
  logReader: async () => (await import('./log.js')).logReader,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('./installed/hook-reader.js')).hookReader,
  tuner: async () => (await import('./tuner.js')).tuner,
};
