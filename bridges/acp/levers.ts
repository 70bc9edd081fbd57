import type { Lever } from '../../protocol/capabilities.js';

export const LEVERS: readonly Lever[] = ['switch', 'effort', 'nudge', 'stop'];
