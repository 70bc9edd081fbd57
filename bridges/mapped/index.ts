import type { Bridge } from '../../protocol/bridge.js';
import type { AgentEvent } from '../../protocol/events.js';
import { asAmount, asCount, asString, type JsonObject, valueAt, withFields } from '../../protocol/json.js';
import type { Mapping, Rule } from './mapping.js';

type Read = (path: string | undefined) => unknown;

/** A bridge made from a user's mapping, with no code. */
export function mappedBridge(name: string, mapping: Mapping): Bridge {
  const isMetered = mapping.usage?.some((rule) => (rule.scope ?? 'request') === 'request');
  return {
    name,
    detectLine: (line) => eventsOf(line, mapping).length > 0,
    observe: (host) => ({
      visibility: {
        usage: isMetered ? 'request' : mapping.usage ? 'turn' : 'none',
        steps: isMetered || mapping.tool ? 'inferred' : false,
        runningTools: mapping.tool !== undefined && mapping.tool_result !== undefined,
      },
      decode(line) {
        const events = eventsOf(line, mapping);
        for (const event of events) host.emit(event);
        return events.length > 0 ? 'known' : 'foreign';
      },
    }),
  };
}

function eventsOf(line: JsonObject, mapping: Mapping): AgentEvent[] {
  const read: Read = (path) => (path === undefined ? undefined : valueAt(line, path.split('.')));
  const fits = ([path, wanted]: [string, unknown]): boolean =>
    wanted === '*' ? read(path) != null : read(path) === wanted;
  const apply = <Kind extends keyof Mapping>(kind: Kind, toEvent: (rule: Rule<Kind>) => AgentEvent): AgentEvent[] =>
    ((mapping[kind] ?? []) as Rule<Kind>[])
      .filter((rule) => Object.entries(rule.when).every(fits))
      .map((rule) => withFields(toEvent(rule), { conversation: idOf(read(rule.conversation)) }));
  const verdict = ({ ok, failed }: { ok?: string; failed?: string }): boolean | undefined => {
    if (failed !== undefined) return !read(failed);
    return ok === undefined ? undefined : Boolean(read(ok));
  };
  return [
    ...apply('usage', (rule) => usageOf(rule, read)),
    ...apply('tool', (rule) => ({
      type: 'tool',
      id: idOf(read(rule.id)),
      name: asString(read(rule.name)) ?? 'tool',
      input: read(rule.input),
    })),
    ...apply('tool_result', (rule) => ({
      type: 'tool_result',
      id: idOf(read(rule.id)),
      ok: verdict(rule),
      exit_code: Number.isInteger(read(rule.exit_code)) ? Number(read(rule.exit_code)) : undefined,
      output: read(rule.output),
    })),
    ...apply('message', (rule) => ({ type: 'message', text: asString(read(rule.text)) ?? '' })),
    ...apply('end', (rule) => ({ type: 'end', ok: verdict(rule) })),
  ];
}

function usageOf(rule: Rule<'usage'>, read: Read): AgentEvent {
  if ([rule.input, rule.output, rule.cost_usd].every((path) => asAmount(read(path)) === undefined)) {
    return { type: 'gap', reason: 'a line matched the usage mapping, but had no number at its paths' };
  }
  const cache_read = asCount(read(rule.cache_read));
  const cache_write = asCount(read(rule.cache_write));
  return {
    type: 'usage',
    model: asString(read(rule.model)),
    input: Math.max(0, asCount(read(rule.input)) - (rule.input_includes_cache ? cache_read + cache_write : 0)),
    cache_read,
    cache_write,
    output: asCount(read(rule.output)),
    reasoning: asCount(read(rule.reasoning)),
    cost_usd: asAmount(read(rule.cost_usd)),
    request: idOf(read(rule.request)),
    scope: rule.scope,
    provisional: [rule.input, rule.output].some((path) => path && asAmount(read(path)) === undefined) || undefined,
  };
}

function idOf(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : asString(value);
}
