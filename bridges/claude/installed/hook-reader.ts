import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentEvent } from '../../../protocol/events.js';
import { type HookHost, type HookReader, STDERR_KEY } from '../../../protocol/hooks.js';
import { asAmount, asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { answerPrompt, answerStop, locateHook, ofThisRun, withContext, withWarnings } from '../../kit/command-hooks.js';
import { logsIn } from '../../kit/log-files.js';
import { Decoder } from '../decode/decoder.js';
import type { Report } from '../decode/requests.js';
import { textOf, toolCall, toolResult } from '../decode/tools.js';

/** Claude Code writes its transcript in batches, and no hook follows a turn's last reply until the next prompt. */
const LAST_REPLY_PATIENCE_MS = 200;
const LOOK_EVERY_MS = 10;
/** A batch has no error flags. */
const FAILURE = /^(Exit code \d|<tool_use_error>|Claude requested permissions|The user doesn't want to proceed)/;
const TITLE_GAP = "Claude Code's transcript has no usage for the request that titles a session";

interface Memory {
  subagents: Set<string>;
  latest?: Map<string, Report>;
  /** Why the latest hook halted the turn, if it did. */
  halt?: string;
}

/** Tool calls come from the hooks, because the transcript lags behind them. Usage comes from the transcript. */
export const hookReader: HookReader<Memory> = {
  visibility: { usage: 'request', steps: true, runningTools: false },
  locate: (payload) => locateHook(payload, 'UserPromptSubmit'),
  sessionUsd: (payload) => asAmount(asObject(payload.cost)?.total_cost_usd),
  createMemory: () => ({ subagents: new Set() }),
  async answer(payload, host) {
    const output = await answerEvent(payload, host);
    if (host.place.moment === 'exit')
      return host.memory.halt && isHeadless(host) ? { [STDERR_KEY]: host.memory.halt } : {};
    host.memory.halt = asString(output.stopReason);
    return withWarnings(output, host);
  },
};

/** `claude -p` does not print why a hook halted it. */
function isHeadless({ env = {} }: HookHost): boolean {
  return env.CLAUDE_CODE_SESSION_ATTENDED === '0' || env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') === true;
}

async function answerEvent(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject> {
  const hasReplied = readUsage(payload, host);
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      return answerPrompt(payload, host);
    case 'PostToolBatch':
      return afterTools(payload, host);
    case 'Stop':
      if (!hasReplied) await awaitLastReply(payload, host);
      host.emit({ type: 'step' });
      return answerStop(payload, host);
    case 'StopFailure':
      host.emit({ type: 'end', ok: false, error: asString(payload.last_assistant_message ?? payload.error) });
      return {};
    default:
      return {};
  }
}

async function afterTools(payload: JsonObject, host: HookHost<Memory>): Promise<JsonObject> {
  const place = { conversation: asString(payload.agent_id), ts: undefined };
  meet(place.conversation, host);
  // The transcript may not have this step's request yet.
  host.emit({ type: 'step', ...place });
  for (const call of asObjects(payload.tool_calls)) {
    const { tool_use_id: id, tool_response: content } = call;
    host.emit(toolCall({ id, name: call.tool_name, input: call.tool_input }, place));
    host.emit(toolResult({ tool_use_id: id, content, is_error: FAILURE.test(textOf(content)) }, {}, place));
  }
  const { stop, message } = await host.advise({ point: 'step', conversation: place.conversation });
  return stop ? { continue: false, stopReason: stop } : withContext('PostToolBatch', message);
}

async function awaitLastReply(payload: JsonObject, host: HookHost<Memory>): Promise<void> {
  const deadline = performance.now() + LAST_REPLY_PATIENCE_MS;
  do await sleep(LOOK_EVERY_MS);
  while (!readUsage(payload, host) && performance.now() < deadline);
}

/** Returns whether the transcript has gained the last reply of a turn. */
function readUsage(payload: JsonObject, host: HookHost<Memory>): boolean {
  const transcript = asString(payload.transcript_path);
  if (!transcript) return false;
  const subagentLogs = logsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'), host.since);
  const events = [...subagentLogs, transcript].flatMap((path) => eventsIn(path, host));
  for (const event of events) {
    // A closing total would bring in what a resumed session spent before this run.
    if (event.type !== 'usage' || event.scope !== undefined) continue;
    if (event.account) meet(event.conversation, host);
    host.emit(event);
  }
  return events.some(({ type }) => type === 'end');
}

function eventsIn(path: string, host: HookHost<Memory>): AgentEvent[] {
  const { lines, isFirst } = host.readLog(path);
  const events: AgentEvent[] = [];
  host.memory.latest ??= new Map();
  const decoder = new Decoder((event) => void events.push(event), undefined, host.memory.latest);
  for (const line of lines) decoder.decode(line);
  if (lines.some(({ type }) => type === 'ai-title')) host.emit({ type: 'gap', reason: TITLE_GAP });
  return isFirst ? ofThisRun(events, host) : events;
}

function meet(agent: string | undefined, { memory, place, emit }: HookHost<Memory>): void {
  if (agent === undefined || memory.subagents.has(agent)) return;
  memory.subagents.add(agent);
  emit({ type: 'conversation', conversation: agent, parent: place.session });
}
