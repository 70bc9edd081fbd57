import type { AgentEvent } from '../../../protocol/events.js';
import type { HookHost, HookReader } from '../../../protocol/hooks.js';
import { asString, type JsonObject } from '../../../protocol/json.js';
import { locateHook, ofThisRun, WRAP_UP } from '../../kit/command-hooks.js';
import { lookUntil } from '../../kit/growing-file.js';
import { type Calls, createCalls, endCall, isRunning, track } from '../calls.js';
import { CopilotDecoder, createMemory, type Memory as LogMemory } from '../decoder.js';
import { logOf } from '../folders.js';

/** Copilot writes its log about a tenth of a second late. */
const LOG_LAG_MS = 200;
/** These reach `PermissionRequest`, whatever the user has allowed. */
const ASKS_PERMISSION = new Set<unknown>(['Bash', 'Edit', 'Write']);
const ONLY_TOTALS = 'This version of Copilot logs its usage only when it exits; `aac import` adds it';

interface Memory {
  log: LogMemory;
  calls: Calls;
}

/** Tokens and calls come from the session's log, and the hooks hold Copilot while aac decides. */
export const hookReader: HookReader<Memory> = {
  visibility: { usage: 'request', steps: true, runningTools: false },
  // A sub-agent's hooks carry its own ID, and `PermissionRequest` has other names for the same fields.
  locate: (hook) =>
    locateHook(
      { ...hook, session_id: parentOf(hook) ?? hook.session_id ?? hook.sessionId },
      parentOf(hook) ? '' : 'UserPromptSubmit',
    ),
  createMemory: () => ({ log: createMemory(), calls: createCalls() }),
  async answer(hook, host) {
    host.memory.log.session = host.place.session;
    const output = await answerEvent(hook, host);
    const message = output || host.place.moment === 'exit' ? undefined : host.takeWarnings();
    return output ?? (message ? { type: 'progress', message } : {});
  },
};

function parentOf(hook: JsonObject): unknown {
  return hook.parent_agent_id ?? hook.parentAgentId;
}

async function answerEvent(hook: JsonObject, host: HookHost<Memory>): Promise<JsonObject | undefined> {
  const { memory, place } = host;
  const conversation = asString(hook.session_id ?? hook.sessionId);
  const readUntil = (isRead: () => boolean): Promise<void> =>
    lookUntil(() => {
      readLog(host);
      return isRead();
    }, LOG_LAG_MS);
  readLog(host);
  switch (hook.hook_event_name ?? hook.hookName) {
    case 'UserPromptSubmit': {
      if (place.moment !== 'prompt') return undefined;
      host.emit({ type: 'goal', conversation, text: asString(hook.prompt) ?? '' });
      const { stop, message } = await host.advise({ point: 'start' });
      return stop ? { decision: 'block', reason: stop } : withContext(message);
    }
    case 'PreToolUse': {
      await readUntil(() => isRunning(memory.calls, hook));
      // No hook follows a call that was denied.
      const point = memory.calls.unasked.delete(conversation) ? 'step' : 'tool';
      const { stop, message } = await host.advise({ point, conversation });
      // A denial here does not end the turn, so it is left to the one hook that can.
      if (!stop || ASKS_PERMISSION.has(hook.tool_name)) return withContext(message);
      return { permissionDecision: 'deny', permissionDecisionReason: `${stop}\n${WRAP_UP}` };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      await readUntil(() => isRunning(memory.calls, hook));
      if (!endCall(memory.calls, hook, (event) => take(event, host))) return undefined;
      memory.calls.unasked.delete(conversation);
      const { stop, message } = await host.advise({ point: 'step', conversation });
      return withContext(stop ? `${stop}\n${WRAP_UP}` : message);
    }
    case 'permissionRequest': {
      const { stop } = await host.advise({ point: 'tool', conversation }, { stopOnly: true });
      if (!stop) return undefined;
      // The log has no mark for a turn that ends in this way.
      host.emit({ type: 'end', conversation, ok: true });
      return { behavior: 'deny', message: stop, interrupt: true };
    }
    default:
      await readUntil(() => memory.log.turn === undefined || conversation !== place.session);
      return undefined;
  }
}

function withContext(additionalContext: string | undefined): JsonObject | undefined {
  return additionalContext ? { additionalContext } : undefined;
}

function readLog(host: HookHost<Memory>): void {
  const { memory } = host;
  const { lines, isFirst } = host.readLog(logOf(host.place.session, host.env ?? {}));
  const events: AgentEvent[] = [];
  const decoder = new CopilotDecoder((event) => void events.push(event), memory.log);
  for (const line of lines) decoder.decode(line);
  for (const event of isFirst ? ofThisRun(events, host) : events) {
    if (event.type === 'step') host.emit({ type: 'gap', conversation: event.conversation, reason: ONLY_TOTALS });
    // The prompt came with its hook.
    if (event.type !== 'goal') take(event, host);
  }
}

function take(event: AgentEvent, host: HookHost<Memory>): void {
  if (track(host.memory.calls, event)) host.emit(event);
}
