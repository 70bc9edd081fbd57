import type { Bridge } from '../../protocol/bridge.js';

export const opencode: Bridge = { name: 'opencode' };
