import type { Lever } from '../../protocol/capabilities.js';

export const LEVERS: readonly Lever[] = ['meter', 'switch', 'effort', 'nudge', 'veto', 'stop'];
