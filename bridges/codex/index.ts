import type { Bridge } from '../../protocol/bridge.js';

export const codex: Bridge = { name: 'codex' };
