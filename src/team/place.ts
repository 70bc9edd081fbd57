import type { RunContext } from '../runs/context.js';

/** All that is needed to reach the team. */
export type TeamPlace = Pick<RunContext, 'home' | 'env' | 'settings'>;
