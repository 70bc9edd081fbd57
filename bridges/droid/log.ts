import { basename, dirname, join } from 'node:path';
import type { AgentEvent } from '../../protocol/events.js';
import { asObject, asObjects, asString, asTime, type JsonObject, parseObject } from '../../protocol/json.js';
import type { LogReader, SavedLog } from '../../protocol/logs.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { entriesOf } from '../kit/log-places.js';
import { DroidSession, tokensOf } from './droid-session.js';
import { aliasesIn, readSettings } from './settings.js';

const STATE = '.settings.json';
const NO_TOTAL = `Droid's usage is in the ${STATE} file beside its log, and that is missing or has none`;
const MANY_MODELS = "Droid's log has one total for several models, so it is priced as the one that replied most";

/** `ID.jsonl` has a session's messages. `ID.settings.json` has its only usage, which is one running total. */
export const logReader: LogReader = {
  claims(log) {
    const isState = log.path.endsWith(STATE) && asObject(asObject(log.head)?.tokenUsage) !== undefined;
    return isState ? log.isNamed || messagesBeside(log.path) === undefined : isStart(asObject(log.head));
  },
  companions: (path) => [stateOf(path)],
  sessions(log) {
    const lines = log.path.endsWith(STATE) ? linesBeside(log) : [...log.lines()];
    const start = lines.find(isStart) ?? {};
    const [id, includedIn] = [asString(start.id) ?? stemOf(log.path), asString(start.callingSessionId)];
    return [{ id, includedIn, events: () => eventsOf(log.path, start, lines) }];
  },
};

function eventsOf(path: string, start: JsonObject, lines: JsonObject[]): AgentEvent[] {
  const state = readSettings(stateOf(path)) ?? {};
  const events: AgentEvent[] = [];
  const session = new DroidSession({ emit: (event) => void events.push(event) });
  const replies = new Map<string | undefined, number>();
  // Older versions have no folder for the project.
  const aliases = aliasesIn(['../..', '../../..'].map((up) => join(path, up, 'settings.json')));
  session.ts = asTime(lines.find(({ timestamp }) => timestamp)?.timestamp ?? state.providerLockTimestamp);
  session.emit({ type: 'hello', aliases });
  session.emit({ type: 'conversation', cwd: asString(start.cwd) });
  for (const line of lines) {
    const message = asObject(line.message) ?? {};
    session.ts = asTime(line.timestamp);
    if (message.role === 'assistant') {
      const model = asString(message.modelId ?? state.model);
      replies.set(model, (replies.get(model) ?? 0) + 1);
      session.emit({ type: 'step' });
    }
    readContent(message, session);
  }
  const [[model] = [asString(state.model)]] = [...replies].sort(([, a], [, b]) => b - a);
  // With no time, the total stands after every request that a live run has counted.
  session.ts = undefined;
  session.useModel(model);
  session.total(tokensOf(state.tokenUsage));
  if (replies.size > 0 && state.tokenUsage === undefined) session.emit({ type: 'gap', reason: NO_TOTAL });
  else if (replies.size > 1) session.emit({ type: 'gap', reason: MANY_MODELS });
  return events;
}

function readContent({ role, content, visibility }: JsonObject, session: DroidSession): void {
  for (const block of asObjects(content)) {
    const text = visibility === undefined ? asString(block.text) : undefined;
    if (block.type === 'tool_use') session.call(asString(block.id), asString(block.name), block.input);
    else if (block.type === 'tool_result') session.result(asString(block.tool_use_id), !block.is_error, block.content);
    else if (text !== undefined && role === 'assistant') session.emit({ type: 'message', text });
    else if (text !== undefined && !text.startsWith('<system-reminder>')) session.emit({ type: 'goal', text });
  }
}

function isStart(line: JsonObject | undefined): boolean {
  return line?.type === 'session_start' && typeof line.id === 'string';
}

function stemOf(path: string): string {
  return basename(path).replace(/\..*/, '');
}

function stateOf(path: string): string {
  return join(dirname(path), `${stemOf(path)}${STATE}`);
}

function messagesBeside(state: string): string | undefined {
  return entriesOf(dirname(state)).find((path) => path.includes('.jsonl') && stemOf(path) === stemOf(state));
}

function linesBeside({ path }: SavedLog): JsonObject[] {
  const messages = messagesBeside(path);
  return asObjects(messages && readHarnessSettings(messages, (text) => text.split('\n').map(parseObject)));
}
