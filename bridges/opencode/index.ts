import type { Bridge } from '../../protocol/bridge.js';
import { forkBridge } from '../kit/opencode-family/bridge.js';
import { OPENCODE } from '../kit/opencode-family/fork.js';
import { isStreamLine } from '../kit/opencode-family/stream.js';

export const opencode: Bridge = {
  ...forkBridge(OPENCODE),
  detectLine: isStreamLine,
  installer: async () => (await import('./installed/installer.js')).installer,
  hookReader: async () => (await import('../kit/plugins/hook-reader.js')).hookReader,
};
