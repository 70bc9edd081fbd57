import * as z from 'zod';
import { TIERS } from './actions.js';
import { MAX_AMOUNT } from './json.js';

const rate = () => z.number().min(0).max(MAX_AMOUNT);
const rates = () => ({
  input: rate(),
  output: rate(),
  cache_read: rate().optional().describe('Default: the input rate'),
  cache_write: rate().optional().describe('Default: the input rate'),
  cache_write_1h: rate().optional().describe('Default: twice the input rate'),
});

export const priceSchema = () =>
  z
    .object({
      ...rates(),
      long_context: z
        .array(z.object({ above: rate(), ...rates() }))
        .optional()
        .describe('Rates for a whole request whose prompt is above this many tokens'),
    })
    .describe('Dollars for a million tokens');

const resource = () => ({
  id: z.string().min(1),
  capabilities: z.array(z.string()).optional().describe('What a `decide` may name in `needs`'),
  permitted: z.boolean().optional().describe('False keeps every decision from naming it'),
});

export const modelSchema = () =>
  z.object({
    ...resource(),
    tier: z.enum(TIERS).optional().describe('Default: by its place in the list'),
    price: priceSchema().optional(),
  });
export const toolSchema = () => z.object({ ...resource(), deterministic: z.boolean().optional() });
export const subagentSchema = () => z.object(resource());

/** What a session can really do. `follow` means that the agent asks for whole decisions and acts on them itself. */
export const LEVERS = [
  'meter',
  'switch',
  'effort',
  'subagent_model',
  'nudge',
  'veto',
  'stop',
  'compact',
  'follow',
] as const;

export type Lever = (typeof LEVERS)[number];
export type Price = z.infer<ReturnType<typeof priceSchema>>;
export type ModelOffer = z.infer<ReturnType<typeof modelSchema>>;
export type ToolOffer = z.infer<ReturnType<typeof toolSchema>>;
export type SubagentOffer = z.infer<ReturnType<typeof subagentSchema>>;
