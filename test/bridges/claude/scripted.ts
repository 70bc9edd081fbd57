import { readFileSync } from 'node:fs';
import { observe } from '../../../bridges/claude/observe.js';
import type { Host } from '../../../protocol/bridge.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { type JsonObject, parseObject } from '../../../protocol/json.js';

export function readLines(file: string): JsonObject[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((text) => parseObject(text) ?? []);
}

export const recording = (name: string) => readLines(`fixtures/claude/${name}.ndjson`);

export function eventLog() {
  const events: AgentEvent[] = [];
  const all = <Type extends AgentEvent['type']>(type: Type) =>
    events.filter((event): event is EventOf<Type> => event.type === type);
  return { events, all, emit: (event: AgentEvent) => void events.push(event) };
}

export function observeLines(lines: readonly JsonObject[], host: Partial<Host> = {}) {
  const log = eventLog();
  const session = observe({ command: undefined, cwd: '/', env: {}, emit: log.emit, warn() {}, ...host });
  const verdicts = lines.map((line) => session.decode(line));
  session.finish?.();
  return { ...log, session, verdicts };
}

export function reply(id: string, usage: object, message: object = {}): JsonObject {
  return { type: 'assistant', session_id: 's', message: { id, model: 'claude-x', content: [], usage, ...message } };
}

export function result(fields: object = {}): JsonObject {
  return { type: 'result', subtype: 'success', is_error: false, session_id: 's', ...fields };
}
