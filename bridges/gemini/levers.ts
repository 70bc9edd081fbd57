import type { Lever } from '../../protocol/capabilities.js';

/** There is no `effort`: a hook cannot change a request's thinking settings. */
export const LEVERS: readonly Lever[] = ['meter', 'switch', 'subagent_model', 'nudge', 'veto', 'stop'];
