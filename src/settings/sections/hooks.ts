import * as z from 'zod';
import { LIMIT_NAMES } from '../../../protocol/summary.js';

const hooks = z.strictObject({
  ignore_limits: z
    .array(z.enum(LIMIT_NAMES))
    .default([])
    .describe('Limits that do not hold for sessions that the installed hooks report, such as max_time'),
});

export const HOOKS_SETTINGS = { hooks: hooks.prefault({}) };

export const HOOKS_NEEDS_TRUST: readonly string[] = ['hooks.ignore_limits'];
