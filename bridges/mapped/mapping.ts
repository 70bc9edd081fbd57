import * as z from 'zod';

const path = z.string().min(1).describe('A dotted path into the line, such as `message.usage.input`');
const when = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
  .describe('Paths and the values that they must have; "*" is any value');

function rules<Shape extends z.ZodRawShape>(shape: Shape) {
  const rule = z.strictObject({ when, conversation: path.optional(), ...shape });
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(rule)).optional();
}

/** How to read events out of a stream that no bridge knows. Each kind takes one rule or a list. */
export const mappingSchema = z.strictObject({
  usage: rules({
    model: path.optional(),
    input: path.optional(),
    cache_read: path.optional(),
    cache_write: path.optional(),
    output: path.optional(),
    reasoning: path.optional(),
    cost_usd: path.optional(),
    request: path.optional(),
    input_includes_cache: z.boolean().optional(),
    scope: z.enum(['request', 'run', 'conversation']).optional(),
  }),
  tool: rules({ id: path.optional(), name: path, input: path.optional() }),
  tool_result: rules({
    id: path.optional(),
    ok: path.optional(),
    failed: path.optional(),
    exit_code: path.optional(),
    output: path.optional(),
  }),
  message: rules({ text: path }),
  end: rules({ ok: path.optional(), failed: path.optional() }),
});

export type Mapping = z.infer<typeof mappingSchema>;
export type Rule<Kind extends keyof Mapping> = NonNullable<Mapping[Kind]>[number];
