import * as z from 'zod';
import { ACTIONS } from './actions.js';

const share = z.number().min(0).max(1);

export const decisionSchema = z.object({
  id: z.union([z.string(), z.number()]).describe('The ID of the `decide` that it answers, else one that aac made'),
  conversation: z.string().optional(),
  action: z.enum(ACTIONS),
  resource: z.string().optional().describe('The advertised model, tool, sub-agent or experience'),
  confidence: share,
  expected_cost: z.number().min(0),
  cost_unit: z.enum(['weight', 'usd']),
  expected_success: share,
  reason: z.string(),
  fallback: z.boolean().describe('True when aac has no opinion'),
  message: z.string().optional().describe('Text for the model. A nudge always has it; a switch may'),
  veto: z.boolean().optional().describe('The tool call that was asked about must not run'),
});

export type Decision = z.infer<typeof decisionSchema>;
