import { join } from 'node:path';
import type { Bridge } from '../../protocol/bridge.js';
import { entriesOf, homeOf } from '../kit/log-places.js';
import { readCommand, taskCommand } from './command.js';
import { LEVERS, observe } from './observe.js';
import { QwenStream } from './stream.js';

export const qwen: Bridge = {
  name: 'qwen',
  executable: 'qwen',
  levers: LEVERS,
  detectCommand: (command) => !readCommand(command).isWrapper,
  // The other lines have the shape of Claude Code's.
  detectLine: (line) => line.type === 'system' && 'qwen_code_version' in line,
  observe: (host) => observe(host, new QwenStream(host)),
  steer: async (host) => (await import('./steer.js')).steer(host),
  taskCommand,
  models: { small: 'qwen3-coder-flash', large: 'qwen3-coder-plus' },
  flagsToEdit: async (host) => (await import('./edit-permission.js')).flagsToEdit(host),
  // Older versions kept their logs below `tmp`.
  logFolders(env) {
    const data = env.QWEN_RUNTIME_DIR || env.QWEN_HOME || join(homeOf(env), '.qwen');
    return [join(data, 'projects'), ...entriesOf(join(data, 'tmp')).map((project) => join(project, 'chats'))];
  },
  logReader: async () => (await import('./log.js')).logReader,
};
