import * as z from 'zod';
import { agentEventSchema } from '../protocol/any-event.js';
import { decisionSchema } from '../protocol/decision.js';
import { fetchedSchema } from '../protocol/experience.js';
import { summarySchema } from '../protocol/summary.js';
import { settingsSchema } from '../src/settings/schema.js';
import { entrySchema } from '../src/tasks/batches/file/entry.js';

const mark = { aac: z.literal(1) };
const events = agentEventSchema.options.map((event: z.ZodObject) =>
  z.object({ ...mark, ...event.shape }).meta({ ...event.meta() }),
);

/** By file name. The input form allows unknown fields wherever aac does, so a later release may add some. */
export const JSON_SCHEMAS = {
  event: jsonSchema('An event that an agent sends to aac', z.union(events)),
  decision: jsonSchema(
    "aac's answer to a decide",
    z.object({ ...mark, type: z.literal('decision'), ...decisionSchema.shape }),
  ),
  experience: jsonSchema(
    "aac's answer to a fetch",
    z.object({ ...mark, type: z.literal('experience'), ...fetchedSchema.shape }),
  ),
  summary: jsonSchema('The summary of a run', summarySchema),
  settings: jsonSchema('aac.yaml', settingsSchema),
  tasks: jsonSchema('A file of tasks, or a workflow', z.array(entrySchema)),
};

function jsonSchema(title: string, schema: z.ZodType): object {
  return {
    title,
    ...z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', target: 'draft-7', override: addShortForms }),
  };
}

/** Zod describes only what a `preprocess` gives, so the short forms that it takes are found by trying each. */
function addShortForms({ zodSchema, jsonSchema: json }: Described): void {
  if (!(zodSchema instanceof z.ZodPipe) || !(zodSchema.in instanceof z.ZodTransform)) return;
  const takes = (value: unknown): boolean => zodSchema.safeParse(value).success;
  const wrapsOneItem = json.type === 'array' && Array.isArray(zodSchema.in.parse({}));
  const shortForms = [
    takes('word') && { type: 'string' },
    takes(['word']) && { type: 'array', items: { type: 'string' } },
    wrapsOneItem && json.items,
  ].filter(Boolean);
  if (shortForms.length === 0) return;
  const longForm = { ...json };
  for (const key of Object.keys(json)) delete json[key];
  Object.assign(json, { anyOf: [...shortForms, longForm] });
}

type Described = Parameters<NonNullable<z.core.ToJSONSchemaParams['override']>>[0];

export const DEFAULT_SETTINGS = settingsSchema.parse({});
