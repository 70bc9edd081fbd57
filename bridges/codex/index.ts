import type { Bridge } from '../../protocol/bridge.js';
import { argumentsOf } from '../../protocol/command-line.js';
import { formatOf } from './formats.js';
import { taskCommand } from './invocation.js';
import { observe } from './observe.js';

export const codex: Bridge = {
  name: 'codex',
  executable: 'codex',
  detectCommand: (command) => argumentsOf(command, ['codex']) !== undefined,
  detectLine: (line) => formatOf(line) !== undefined,
  observe,
  taskCommand,
};
