/** Every action, with the cost weight that stands in for a price until one is known. */
export const DEFAULT_WEIGHTS = {
  REUSE_EXPERIENCE: 1,
  CALL_DETERMINISTIC_TOOL: 2,
  CALL_TOOL: 3,
  RUN_SMALL_MODEL: 5,
  RUN_LARGE_MODEL: 20,
  RUN_FRONTIER_MODEL: 100,
  DELEGATE_SUBAGENT: 30,
  RETRY: 3,
  CONTINUE: 0.5,
  NUDGE: 0.5,
  COMPACT: 20,
  DONE: 0,
  STOP: 0,
  FALLBACK_TO_HARNESS: 0,
} as const;

export type Action = keyof typeof DEFAULT_WEIGHTS;
export const ACTIONS = Object.keys(DEFAULT_WEIGHTS) as [Action, ...Action[]];

export const TIERS = ['small', 'large', 'frontier'] as const;
export type Tier = (typeof TIERS)[number];

export const MODEL_ACTIONS = {
  small: 'RUN_SMALL_MODEL',
  large: 'RUN_LARGE_MODEL',
  frontier: 'RUN_FRONTIER_MODEL',
} as const satisfies Record<Tier, Action>;

export function isModelAction(action: Action): boolean {
  return action === 'RUN_SMALL_MODEL' || action === 'RUN_LARGE_MODEL' || action === 'RUN_FRONTIER_MODEL';
}
