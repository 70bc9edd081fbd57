import * as z from 'zod';
import { modelSchema, subagentSchema, toolSchema } from './capabilities.js';
import { MAX_AMOUNT } from './json.js';

// Every schema is built on demand, because building them all is a tenth of a short command's time.
const amount = () => z.number().min(0).max(MAX_AMOUNT);
const count = () => z.int().min(0).max(MAX_AMOUNT);
const text = () => z.string();
const id = () => z.union([z.string(), z.number()]);

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    ts: amount().optional().describe('Milliseconds since 1970. A live run uses its own clock; a replay uses this'),
    conversation: text().optional().describe("The harness's ID of the thread or sub-agent. Default: the run's first"),
    ...shape,
  });
}

const SERVICE_TIERS = ['fast', 'priority', 'flex', 'batch'] as const;

const hello = () =>
  event('hello', {
    agent: text().optional(),
    version: text().optional(),
    models: z.array(modelSchema()).optional(),
    tools: z.array(toolSchema()).optional(),
    subagents: z.array(subagentSchema()).optional(),
    permissions: z
      .object({ allow: z.array(text()).optional(), deny: z.array(text()).optional() })
      .optional()
      .describe('IDs of tools and sub-agents. With `allow`, every other one is denied'),
    aliases: z.record(text(), text()).optional().describe('The full ID behind a short model name, for its price'),
    pinned_model: text().optional().describe('A model that the user chose: no decision moves away from it'),
    compaction: z
      .enum(['cached', 'uncached'])
      .optional()
      .describe('The agent can act on `COMPACT`, and its request for the summary reads the cache or does not'),
    billing: z.enum(['plan', 'key']).optional(),
    provider: text().optional().describe('Who serves the models, such as `azure` or `ollama`, for their prices'),
    tier: z.enum(SERVICE_TIERS).optional().describe('The tier of usage that names none'),
    harness: text()
      .optional()
      .describe('The bridge of a harness that the agent drives, so that importing its logs counts nothing twice'),
    keep_stdin: z.boolean().optional().describe('The agent may ask again long after an `end`'),
  }).describe('What the agent offers. A later `hello` replaces only the fields that it has');

const conversation = () =>
  event('conversation', {
    parent: text().optional().describe('The conversation that delegated to this one'),
    model: text().optional().describe('The model in use from now on, for usage that names none'),
    cwd: text().optional(),
  }).describe('A conversation starts, is resumed or changes its model');

const goal = () => event('goal', { text: text() });

const decide = () =>
  event('decide', {
    id: id().optional(),
    needs: text().optional().describe("A resource's ID or a capability"),
    point: z
      .enum(['step', 'start', 'final', 'subagent', 'tool'])
      .optional()
      .describe(
        'Before the next request (default), the first one, finishing, starting a sub-agent, or calling `needs`',
      ),
    kind: z.enum(TOOL_KINDS).optional().describe('The kind of the tool in `needs`'),
    remaining_steps: count().optional().describe('How many more requests the agent expects to make'),
  });

const fetch = () =>
  event('fetch', {
    id: id().optional(),
    experience: text().optional().describe('The `resource` of a `REUSE_EXPERIENCE` decision'),
  }).describe(
    'Asks for the trajectory and patch of an experience. It gets exactly one answer, of the type `experience`',
  );

const step = () =>
  event('step', {
    tokens: count().optional().describe('At least this many, of kinds not known yet. Only the token limit counts them'),
  }).describe('One step of a stream that has no usage for each request');

const usage = () =>
  event('usage', {
    model: text().optional(),
    input: count().optional().describe('Neither read from the cache nor written to it'),
    cache_read: count().optional(),
    cache_write: count().optional(),
    cache_write_1h: count().optional().describe('The part of `cache_write` that is kept for an hour'),
    output: count().optional(),
    reasoning: count().optional().describe('The part of `output` spent on reasoning'),
    tier: z.enum(SERVICE_TIERS).optional().describe('How the request was billed, if not at the standard rate'),
    cost_usd: amount().optional().describe('As the harness reports it; it wins over an estimate'),
    request: text().optional().describe('Reports with one ID count once, each bucket at its highest'),
    scope: z
      .enum(['request', 'run', 'conversation'])
      .optional()
      .describe(
        'One request (default), or a running total since this run or the conversation began. ' +
          'Only the part of a total that is not yet counted is new. A total without `model` covers all models',
      ),
    account: text().optional().describe('The conversation whose totals include this usage, when it is not its own'),
    provisional: z.boolean().optional().describe('Too low until a total, or a report without this mark, follows'),
  });

const gap = () => event('gap', { reason: text() }).describe('Some usage will never be reported');

const TOOL_KINDS = ['read', 'edit', 'shell', 'delegate', 'other'] as const;

const tool = () =>
  event('tool', {
    id: id().optional(),
    name: text(),
    input: z.unknown().optional(),
    kind: z.enum(TOOL_KINDS).optional(),
    paths: z.array(text()).optional().describe('The files that it reads or edits'),
  });

const toolResult = () =>
  event('tool_result', {
    id: id().optional(),
    ok: z.boolean().optional().describe('Absent when the stream does not say'),
    output: z.unknown().optional(),
    exit_code: z.int().optional(),
    denied: z.boolean().optional().describe("The harness's permissions kept it from running"),
  });

const message = () =>
  event('message', { text: text() }).describe('A whole message to the user. The last one is the answer');

const outcome = () =>
  event('outcome', {
    ok: z.boolean(),
    transient: z.boolean().optional().describe("The provider's failure, not the model's"),
    cause: z
      .enum(['model_unavailable', 'conversation_rejected'])
      .optional()
      .describe('The current model cannot be used at all, or not with this conversation'),
    decision: id().optional().describe('Default: the last one'),
    detail: text().optional(),
  });

const RECEIPT_STATUSES = ['applied', 'advisory', 'refused'] as const;

const receipt = () => event('receipt', { decision: id(), status: z.enum(RECEIPT_STATUSES), detail: text().optional() });

const quota = () =>
  event('quota', {
    window: text().optional().describe('Which allowance of the plan, such as `five_hour`'),
    used: amount().optional().describe('The share that is used: 1 is all of it'),
    resets_at: amount().optional().describe('Milliseconds since 1970'),
    exhausted: z.boolean().optional(),
  });

const end = () =>
  event('end', { ok: z.boolean().optional(), error: text().optional() }).describe('A turn is over. Another may follow');

/** Everything that an agent, or a bridge on its behalf, can tell aac, by type. */
export const EVENT_SCHEMAS = {
  hello,
  conversation,
  goal,
  decide,
  fetch,
  step,
  usage,
  gap,
  tool,
  tool_result: toolResult,
  message,
  outcome,
  receipt,
  quota,
  end,
};

export type EventSchema = ReturnType<(typeof EVENT_SCHEMAS)[keyof typeof EVENT_SCHEMAS]>;
export type AgentEvent = z.infer<EventSchema>;
export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;
export type DecisionRequest = Omit<EventOf<'decide'>, 'type'>;
export type ServiceTier = (typeof SERVICE_TIERS)[number];
export type ToolKind = (typeof TOOL_KINDS)[number];
export type ReceiptStatus = (typeof RECEIPT_STATUSES)[number];
