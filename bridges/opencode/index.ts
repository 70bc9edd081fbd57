import type { Bridge } from '../../protocol/bridge.js';
import { runArguments, taskCommand } from './command.js';
import { isStreamLine, observeStream } from './stream.js';

export const opencode: Bridge = {
  name: 'opencode',
  executable: 'opencode',
  detectCommand: (command) => runArguments(command) !== undefined,
  detectLine: isStreamLine,
  observe: observeStream,
  taskCommand,
};
