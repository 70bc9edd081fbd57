import type { Bridge } from '../../protocol/bridge.js';
import { parseRunCommand, taskCommand } from './command.js';
import { LEVERS } from './levers.js';
import { isStreamLine, observeStream } from './stream.js';

export const opencode: Bridge = {
  name: 'opencode',
  executable: 'opencode',
  levers: LEVERS,
  detectCommand: (command) => parseRunCommand(command) !== undefined,
  detectLine: isStreamLine,
  observe: observeStream,
  steer: async (host) => (await import('./steer.js')).steerRun(host),
  taskCommand,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('./installed/hook-reader.js')).hookReader,
  tuner: async () => (await import('./tuner.js')).tuner,
};
