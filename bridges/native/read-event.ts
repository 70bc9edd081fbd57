import * as z from 'zod';
import type { Host } from '../../protocol/bridge.js';
import { type AgentEvent, EVENT_SCHEMAS } from '../../protocol/events.js';
import type { JsonObject } from '../../protocol/json.js';

/** Compiling takes a moment and makes parsing several times faster, so each type is compiled when it first comes. */
const compiled = new Map<unknown, z.ZodType<AgentEvent>>();

/** A bad field costs only that field, so that a `decide` still gets its answer. A null is the same as no field. */
export function readEvent(line: JsonObject, host: Pick<Host, 'emit' | 'warn'>): AgentEvent | undefined {
  const schema = compiled.get(line.type) ?? compile(line.type);
  const strict = schema?.safeParse(line);
  if (schema === undefined || strict === undefined || strict.success) return strict?.data;

  const badFields = new Set(strict.error.issues.map((issue) => issue.path[0]));
  const fault = strict.error.issues.find((issue) => line[String(issue.path[0])] !== null);
  if (fault) host.warn(`the agent sent a ${line.type} event with a bad ${fault.path.join('.')}: ${fault.message}`);
  if (fault && line.type === 'usage') host.emit({ type: 'gap', reason: 'a usage event had a bad field' });
  return schema.safeParse(Object.fromEntries(Object.entries(line).filter(([key]) => !badFields.has(key)))).data;
}

function compile(type: unknown): z.ZodType<AgentEvent> | undefined {
  const build = Object.entries(EVENT_SCHEMAS).find(([name]) => name === type)?.[1];
  // The largest schema is used about once, which would not repay compiling it.
  if (build) compiled.set(type, type === 'hello' ? build() : z.compile(build()));
  return compiled.get(type);
}
