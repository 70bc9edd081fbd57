import * as z from 'zod';
import { share, wholeNumber } from '../quantities.js';

const learning = z.strictObject({
  candidate: z
    .string()
    .min(1)
    .default('learned')
    .describe('The policy that runs in shadow: a name, the path of a module, or "none"'),
  exploration: share.prefault('5%').describe('The share of recent spend that the learned policy may risk on exploring'),
  confidence: share
    .refine((value) => value >= 0.5 && value < 1, 'expected a share from 50% to under 100%')
    .prefault('95%')
    .describe('How sure a promotion must be that the candidate is no worse'),
  margin: share.prefault('2%').describe('The loss of solve rate, and the rise in cost, that still counts as no worse'),
  min_tasks: wholeNumber.prefault(30).describe('Tasks in shadow before a promotion'),
});

export const LEARNING_SETTINGS = { learning: learning.prefault({}) };

export const LEARNING_NEEDS_TRUST: readonly string[] = ['learning.candidate'];
