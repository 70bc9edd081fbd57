import type { Bridge } from '../../protocol/bridge.js';

export const gemini: Bridge = { name: 'gemini' };
