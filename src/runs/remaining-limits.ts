import type { Summary } from '../../protocol/summary.js';
import type { Limits } from '../controller/config.js';

/** What a later run may still use of limits that hold across several. */
export function remainingLimits(limits: Limits, { cost, tokens, steps, tool_calls, duration_ms }: Summary): Limits {
  const used: Limits = {
    max_cost: cost.usd ?? 0,
    max_tokens: tokens.input + tokens.cache_read + tokens.cache_write + tokens.output,
    max_steps: steps,
    max_tool_calls: tool_calls,
    max_time: duration_ms,
  };
  const left = Object.entries(limits).map(([name, limit]) => [
    name,
    Math.max(0, limit - (used[name as keyof Limits] ?? 0)),
  ]);
  return Object.fromEntries(left);
}
