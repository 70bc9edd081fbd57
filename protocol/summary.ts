import * as z from 'zod';
import { ACTIONS } from './actions.js';
import { LIMIT_NAMES } from './limit-names.js';

export { LIMIT_NAMES };

const STOP_REASONS = [...LIMIT_NAMES, 'max_depth', 'team_budget', 'loop', 'quota', 'policy', 'user'] as const;

const count = z.int().min(0);
const amount = z.number().min(0);

// These are built on first use, since most programs need only their types.
const stopSchema = z.lazy(() =>
  z.object({
    reason: z.enum(STOP_REASONS),
    limit: amount.optional().describe('In dollars, tokens, steps, calls, milliseconds or a share of the plan'),
    used: amount.optional(),
    overshoot: amount.optional(),
    resets_at: amount.optional(),
    detail: z.string().optional(),
  }),
);

export const summarySchema = z.lazy(() =>
  z.object({
    run: z.string(),
    bridge: z.string().describe('`unknown` when no bridge understood the stream'),
    understood: z.boolean(),
    status: z.enum(['completed', 'failed', 'stopped', 'interrupted']),
    stop_reason: z.enum(STOP_REASONS).nullable(),
    stop: stopSchema.optional(),
    exit_code: z.int().nullable().describe("The agent's own; null when aac did not start it"),
    conversation: z.string().nullable(),
    resume_command: z.string().optional(),
    duration_ms: amount,
    steps: count,
    tool_calls: count,
    lines: z.object({ total: count, foreign: count, malformed: count, oversize: count }),
    tokens: z.object({
      input: count,
      cache_read: count,
      cache_write: count,
      output: count,
      reasoning: count,
      complete: z.boolean(),
    }),
    gaps: z.array(z.string()).optional().describe('Why `complete` is false'),
    cost: z.object({
      usd: amount.nullable(),
      basis: z.enum(['reported', 'estimated', 'partial', 'unknown']),
      unpriced: z.array(z.string()).optional(),
      stand_ins: z
        .record(z.string(), z.string())
        .optional()
        .describe('For each model that has no list price, the listed one at whose price it is estimated'),
    }),
    models: z.array(z.string()),
    billing: z.enum(['plan', 'key']).optional(),
    quota: z.object({ used: amount.optional(), resets_at: amount.optional() }).optional(),
    decisions: z.object({ total: count, applied: count, by_action: z.partialRecord(z.enum(ACTIONS), count) }),
    overhead: z.object({
      p50_ms: amount,
      p95_ms: amount,
      total_ms: amount,
      over_budget: count,
      usd: amount.describe('An estimate: the tokens that aac caused, and its time at `runtime.hourly_rate_usd`'),
    }),
    warnings: z.array(z.string()).optional(),
  }),
);

export type LimitName = (typeof LIMIT_NAMES)[number];
export type StopReason = (typeof STOP_REASONS)[number];
export type Stop = z.infer<typeof stopSchema>;
export type Summary = z.infer<typeof summarySchema>;
