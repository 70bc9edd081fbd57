import type { Bridge } from '../../protocol/bridge.js';
import { logFolders, readCommand, taskCommand } from './command.js';
import { isPiLine } from './decoder.js';
import { LEVERS, observe } from './observe.js';
import { flagsToEdit, usualModels } from './settings.js';

export const pi: Bridge = {
  name: 'pi',
  executable: 'pi',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  detectLine: isPiLine,
  observe,
  steer: async (host) => (await import('./steer.js')).steer(host),
  taskCommand,
  get models() {
    return usualModels(process.env);
  },
  flagsToEdit: async ({ command }) => flagsToEdit(command),
  logFolders,
  installer: async () => (await import('./installer.js')).installer,
  hookReader: async () => (await import('../kit/plugins/hook-reader.js')).hookReader,
};
