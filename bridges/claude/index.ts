import type { Bridge } from '../../protocol/bridge.js';
import { isClaudeCommand, taskCommand } from './command-line.js';
import { isClaudeLine } from './detect.js';
import { observe } from './observe.js';

export const claude: Bridge = {
  name: 'claude',
  executable: 'claude',
  detectCommand: isClaudeCommand,
  detectLine: isClaudeLine,
  observe,
  taskCommand,
};
