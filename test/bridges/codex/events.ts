import { readFileSync } from 'node:fs';
import { observe } from '../../../bridges/codex/observe.js';
import { agentEventSchema } from '../../../protocol/any-event.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';

export function recording(name: string) {
  const lines = readFileSync(`fixtures/codex/${name}.jsonl`, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function truthOf(name: string) {
  return JSON.parse(readFileSync(`fixtures/codex/${name}.truth.json`, 'utf8'));
}

/** What the mock served, in aac's disjoint buckets. */
export function served(usage) {
  const { cached_tokens, cache_write_tokens } = usage.input_tokens_details;
  return {
    input: usage.input_tokens - cached_tokens - cache_write_tokens,
    cache_read: cached_tokens,
    cache_write: cache_write_tokens,
    output: usage.output_tokens,
    reasoning: usage.output_tokens_details.reasoning_tokens,
  };
}

/** Runs lines through the bridge alone. Every event must be valid in the protocol. */
export function observed(lines, { command = undefined as string[] | undefined, cwd = '/', env = {} } = {}) {
  const events: AgentEvent[] = [];
  const emit = (event) => events.push(agentEventSchema.parse(event));
  const session = observe({ command, cwd, env: { HOME: '/nonexistent', ...env }, emit, warn() {} });
  const verdicts = lines.map((line) =>
    line.dir === 'send' ? session.input?.(line.msg) : session.decode(line.dir ? line.msg : line),
  );
  session.finish?.();
  const of = <Type extends AgentEvent['type']>(type: Type) => events.filter((e) => e.type === type) as EventOf<Type>[];
  return { events, of, verdicts, session };
}
