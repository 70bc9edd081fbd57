import type { AgentEvent } from '../../../protocol/events.js';
import type { HookHost, HookReader } from '../../../protocol/hooks.js';
import { asObject, asString, type JsonObject } from '../../../protocol/json.js';
import {
  answerPrompt,
  answerStop,
  locateHook,
  ofThisRun,
  WRAP_UP,
  withContext,
  withWarnings,
} from '../../kit/command-hooks.js';
import { PER_REQUEST } from '../decoder.js';
import { Rollout, type RolloutMark } from '../rollout.js';
import { type CallMemory, createCallMemory, HookedThread } from '../steering/hooked-thread.js';

const FROM_THE_LOG = new Set<AgentEvent['type']>(['usage', 'quota', 'hello', 'gap']);

/** By the ID of a thread. */
type Memory = Map<string, { calls: CallMemory; mark: RolloutMark }>;

/** Tool calls come from the hooks; usage and exit codes come from the thread's log. */
export const hookReader: HookReader<Memory> = {
  visibility: PER_REQUEST,
  locate: (payload) => locateHook(payload, 'UserPromptSubmit'),
  createMemory: () => new Map(),
  async answer(payload, host) {
    const { session } = host.place;
    const id = asString(payload.agent_id) ?? session;
    const known = host.memory.get(id) ?? { calls: createCallMemory(), mark: { model: asString(payload.model) } };
    if (id !== session && !host.memory.has(id)) host.emit({ type: 'conversation', conversation: id, parent: session });
    host.memory.set(id, known);

    const thread = new HookedThread(id, host.emit, known.calls);
    const log = asString(payload.agent_transcript_path ?? payload.transcript_path);
    const look = (): void => {
      if (log) known.mark = readLog(log, thread, known.mark, host);
    };
    look();
    const output = await answerEvent(payload, thread, log ? look : undefined, host);
    for (const verdict of known.calls.verdicts.values()) verdict.output = undefined;
    return withWarnings(output, host);
  },
};

async function answerEvent(
  payload: JsonObject,
  thread: HookedThread,
  look: (() => void) | undefined,
  host: HookHost<Memory>,
): Promise<JsonObject> {
  const conversation = thread.id;
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      thread.closeStep();
      return conversation === host.place.session ? answerPrompt(payload, host) : {};
    case 'PreToolUse':
      return beforeTool(payload, thread, host);
    case 'PostToolUse': {
      await thread.endCall(payload, look);
      if (!thread.hasNews || !thread.isBetweenSteps) return {};
      const { stop, message } = await host.advise({ point: 'step', conversation });
      return withContext('PostToolUse', stop ? `${stop}\n${WRAP_UP}` : message);
    }
    case 'Stop':
    case 'SubagentStop':
      thread.closeStep();
      return answerStop(payload, host, conversation);
    default:
      return {};
  }
}

/** No hook can end a turn of Codex's or refuse its request, so a limit is held by refusing every call. */
async function beforeTool(payload: JsonObject, thread: HookedThread, host: HookHost<Memory>): Promise<JsonObject> {
  // A call that failed early had no hook after it, and the model has had its answer since.
  if (thread.lastAnswer) thread.closeStep();
  const point = thread.hasNews ? 'step' : 'tool';
  const { stop, message } = await host.advise({ point, conversation: thread.id });
  thread.startCall(payload);
  if (!stop) return withContext('PreToolUse', message);
  thread.refuseCall(payload, stop);
  const refusal = { permissionDecision: 'deny', permissionDecisionReason: `${stop}\n${WRAP_UP}` };
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...refusal }, systemMessage: stop };
}

function readLog(path: string, thread: HookedThread, mark: RolloutMark, host: HookHost<Memory>): RolloutMark {
  const { lines, isFirst } = host.readLog(path);
  const events: AgentEvent[] = [];
  const rollout = new Rollout((event) => void events.push(event), mark);
  for (const line of lines) {
    const payload = asObject(line.payload) ?? {};
    const decoded = events.length;
    rollout.decode(line);
    thread.readResult(payload);
    // A forked thread's log begins with a copy of its origin's.
    if (line.type === 'token_usage_record' && (payload.thread_id ?? thread.id) !== thread.id) events.length = decoded;
  }
  for (const event of isFirst ? ofThisRun(events, host) : events) {
    if (FROM_THE_LOG.has(event.type)) host.emit({ ...event, conversation: thread.id });
  }
  return rollout.mark;
}
