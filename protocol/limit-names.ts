// Apart from the schemas, so that a hook can check limits without loading zod.
export const LIMIT_NAMES = [
  'max_cost',
  'max_tokens',
  'max_steps',
  'max_tool_calls',
  'max_time',
  'max_idle',
  'max_daily_cost',
  'max_quota',
] as const;
