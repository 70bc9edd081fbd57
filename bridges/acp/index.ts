import type { Bridge } from '../../protocol/bridge.js';
import { isAcpCommand, isAcpLine } from './detect.js';
import { LEVERS } from './levers.js';
import { observeConnection } from './observe.js';

export const acp: Bridge = {
  name: 'acp',
  levers: LEVERS,
  detectCommand: isAcpCommand,
  detectLine: isAcpLine,
  observe: observeConnection,
  steer: async (host) => new (await import('./steer.js')).SteeredConnection(host),
};
