import type { Lever } from '../../protocol/capabilities.js';

export const LEVERS: readonly Lever[] = [
  'meter',
  'switch',
  'effort',
  'subagent_model',
  'nudge',
  'veto',
  'stop',
  'compact',
];
