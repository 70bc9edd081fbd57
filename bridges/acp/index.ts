import type { Bridge } from '../../protocol/bridge.js';
import { isAcpCommand, isAcpLine } from './detect.js';
import { observeConnection } from './observe.js';

export const acp: Bridge = {
  name: 'acp',
  detectCommand: isAcpCommand,
  detectLine: isAcpLine,
  observe: observeConnection,
};
