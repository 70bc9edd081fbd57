import type { Bridge } from '../../protocol/bridge.js';
import { readCommand, taskCommand } from './command.js';
import { observe } from './observe.js';
import { QwenStream } from './stream.js';

export const qwen: Bridge = {
  name: 'qwen',
  executable: 'qwen',
  levers: ['meter', 'nudge', 'stop'],
  detectCommand: (command) => !readCommand(command).isWrapper,
  // The other lines have the shape of Claude Code's.
  detectLine: (line) => line.type === 'system' && 'qwen_code_version' in line,
  observe: (host) => observe(host, new QwenStream(host)),
  steer: async (host) => (await import('./steer.js')).steer(host),
  taskCommand,
};
