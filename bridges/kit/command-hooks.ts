// What the harnesses that run a command at each hook have in common.
import type { AgentEvent } from '../../protocol/events.js';
import type { HookHost, HookPlace } from '../../protocol/hooks.js';
import { asString, type JsonObject } from '../../protocol/json.js';

/** What the model is told at a limit, where no hook can end its turn. */
export const WRAP_UP = 'No tool will run. End your turn now, and tell the user this.';

/** `promptEvent` is the harness's name for the hook that comes with a prompt. */
export function locateHook(payload: JsonObject, promptEvent: string): HookPlace | undefined {
  const session = asString(payload.session_id);
  const event = payload.hook_event_name;
  const moment = event === promptEvent ? 'prompt' : event === 'SessionEnd' ? 'exit' : 'work';
  return session ? { session, cwd: asString(payload.cwd), moment } : undefined;
}

export function withContext(hookEventName: string, additionalContext: string | undefined): JsonObject {
  return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : {};
}

export function withWarnings(output: JsonObject, host: HookHost): JsonObject {
  const systemMessage = host.place.moment === 'exit' ? undefined : host.takeWarnings();
  return systemMessage ? { ...output, systemMessage } : output;
}

/** Announces a prompt, and gives the output that refuses it or adds to it. */
export async function answerPrompt(payload: JsonObject, host: HookHost): Promise<JsonObject> {
  host.emit({ type: 'goal', text: asString(payload.prompt) ?? '' });
  const { stop, message } = await host.advise({ point: 'start' });
  return stop ? { decision: 'block', reason: stop } : withContext(String(payload.hook_event_name), message);
}

/**
 * Announces the end of a turn. Another hook may refuse that end, and the harness then makes its next request with no
 * hook before it. So once a turn is being kept going in that way, each of its ends is where a limit is held.
 */
export async function answerStop(payload: JsonObject, host: HookHost, conversation?: string): Promise<JsonObject> {
  const text = asString(payload.last_assistant_message);
  if (text) host.emit({ type: 'message', conversation, text });
  const isKeptGoing = payload.stop_hook_active === true;
  const { stop } = isKeptGoing ? await host.advise({ point: 'step', conversation }, { stopOnly: true }) : {};
  host.emit({ type: 'end', conversation, ok: true });
  return stop ? { continue: false, stopReason: stop } : {};
}

/** Of the events in a log that is read for the first time, those of this run: a turn that is under way counts whole. */
export function ofThisRun(events: AgentEvent[], { joinsLate, since }: HookHost): AgentEvent[] {
  if (joinsLate) return events.slice(events.findLastIndex(({ type }) => type === 'goal') + 1);
  return events.filter(({ ts }) => (ts ?? since) >= since);
}
