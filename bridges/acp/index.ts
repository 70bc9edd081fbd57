import type { Bridge } from '../../protocol/bridge.js';

export const acp: Bridge = { name: 'acp' };
