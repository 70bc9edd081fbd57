import * as z from 'zod';
import { mappingSchema } from '../../bridges/mapped/mapping.js';
import { ACTIONS } from '../../protocol/actions.js';
import { modelSchema, priceSchema, subagentSchema, toolSchema } from '../../protocol/capabilities.js';
import { bytes, dollars, duration, LIMIT_SCHEMAS, share } from './quantities.js';
import { FLEET_NEEDS_TRUST, FLEET_SETTINGS } from './sections/fleet.js';
import { HOOKS_NEEDS_TRUST, HOOKS_SETTINGS } from './sections/hooks.js';
import { LEARNING_NEEDS_TRUST, LEARNING_SETTINGS } from './sections/learning.js';
import { REPORTS_NEEDS_TRUST, REPORTS_SETTINGS } from './sections/reports.js';
import { SERVER_SETTINGS } from './sections/server.js';
import { TASK_NEEDS_TRUST, TASK_SETTINGS } from './sections/task.js';

const price = z.strictObject(priceSchema().shape).describe('Dollars for a million tokens');

/** A bare ID stands for a resource with nothing else to say. */
function resources<Shape extends z.ZodRawShape>(shape: Shape) {
  return z
    .array(z.preprocess((item) => (typeof item === 'string' ? { id: item } : item), z.strictObject(shape)))
    .default([]);
}

const agent = z.preprocess(
  (value) => (typeof value === 'string' || Array.isArray(value) ? { command: value } : value),
  z.strictObject({
    command: z
      .union([z.string().min(1), z.array(z.string()).min(1)])
      .describe('With shell-style quoting, or as a list'),
    bridge: z.string().optional(),
  }),
);

const checker = z.strictObject({
  files: z.union([z.string().min(1), z.array(z.string().min(1))]).describe('Glob patterns'),
  command: z.string().min(1).describe('Run after a write; {files} becomes the paths. A failure is fed back'),
  timeout: duration.prefault('20s'),
});

const limits = z.strictObject({
  ...z.object(LIMIT_SCHEMAS).partial().shape,
  apply_to: z.enum(['all', 'plan', 'key']).default('all').describe('Which way of billing the dollar caps hold for'),
  warn_at: share.prefault('80%').describe('Under --steer, the agent is told to wrap up at this share of a limit'),
});

const controller = z.strictObject({
  policy: z.string().min(1).default('rules').describe('The name of a policy, or the path of a module'),
  max_escalations: z.int().min(0).default(2),
  strategy: z.enum(['cheap_first', 'plan_first']).default('cheap_first'),
  stop_loops: z.boolean().default(false),
  fallback_models: z.array(z.string().min(1)).default([]),
  review_fallback: z.boolean().default(false),
  weights: z.partialRecord(z.enum(ACTIONS), z.number().min(0)).default({}),
});

const runtime = z.strictObject({
  controller_overhead_budget_ms: z.number().min(0).default(10),
  max_line_bytes: bytes.prefault('32MiB'),
  hello_wait: duration.prefault('2s').describe("How long an unknown command's stdin is held open for a hello"),
  grace: duration.prefault('5s').describe('How long an agent has to end before it is killed'),
  hourly_rate_usd: dollars.prefault(0).describe("What an hour of aac's own time costs, for its overhead in dollars"),
});

export const settingsSchema = z.strictObject({
  models: resources({ ...modelSchema().shape, price: price.optional() }).describe('The ladder, cheapest first'),
  tools: resources(toolSchema().shape),
  subagents: resources(subagentSchema().shape),
  prices: z.record(z.string(), price).default({}),
  agents: z.record(z.string(), agent).default({}),
  streams: z.record(z.string(), mappingSchema).default({}),
  checkers: z.array(checker).default([]),
  limits: limits.prefault({}),
  controller: controller.prefault({}),
  runtime: runtime.prefault({}),
  ...FLEET_SETTINGS,
  ...HOOKS_SETTINGS,
  ...LEARNING_SETTINGS,
  ...REPORTS_SETTINGS,
  ...SERVER_SETTINGS,
  ...TASK_SETTINGS,
  stack: z.strictObject({ catalog: z.string().min(1).optional() }).prefault({}),
});

export type Settings = z.infer<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;
export type Checker = Settings['checkers'][number];

/** Keys that can run a command or name a remote endpoint. A project's file sets them only once it is trusted. */
export const NEEDS_TRUST: readonly string[] = [
  'agents',
  'checkers',
  'controller.policy',
  ...FLEET_NEEDS_TRUST,
  ...HOOKS_NEEDS_TRUST,
  ...LEARNING_NEEDS_TRUST,
  ...REPORTS_NEEDS_TRUST,
  ...TASK_NEEDS_TRUST,
];
