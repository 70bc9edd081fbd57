import * as z from 'zod';
import { bytes, duration } from '../quantities.js';

/** One text, or a list of them. */
export const texts = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().trim().min(1)),
);

export const proofKinds = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.enum(['check', 'new_test', 'review'])),
);

export const TASK_SETTINGS = {
  task: z
    .strictObject({
      agent: z.string().min(1).optional(),
      verify: texts.default([]).describe('Commands that must all exit 0'),
      verify_timeout: duration.prefault('10m'),
      setup: z.string().min(1).optional().describe('Makes a new worktree able to run the checks'),
      carry: texts.default([]).describe('Ignored files to copy into each worktree'),
      warm_disk: z
        .union([z.literal(0), bytes])
        .prefault('10GB')
        .describe('The most disk that warm workspaces use; 0 keeps none'),
      protect: texts.default([]).describe('Paths that an attempt may not change'),
      forbid_tools: texts.default([]),
      allow_failing: texts.default([]).describe('Tests that may stay red, by part of their name or file'),
      require: proofKinds.default([]).describe('Kinds of proof without which an attempt fails'),
      max_diff_lines: z.int().min(1).optional(),
      repairs: z.int().min(0).default(2).describe('The most repair notes on one rung'),
      max_attempts: z.int().min(1).optional(),
      review: z.boolean().optional().describe('true adds advice after two failures; false skips every review'),
      reuse: z.boolean().default(true),
    })
    .prefault({}),
};

/** `carry` can put the user's secrets where an agent reads them. */
export const TASK_NEEDS_TRUST: readonly string[] = ['task.verify', 'task.setup', 'task.carry'];
