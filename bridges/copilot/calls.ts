import { hash } from 'node:crypto';
import type { AgentEvent, EventOf } from '../../protocol/events.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import { toolResult } from './tools.js';

type Call = Pick<EventOf<'tool'>, 'id' | 'name' | 'conversation'> & { digest: string };

/** Joins Copilot's hooks to its events. A hook has a call's result first, but not its ID. It is plain data. */
export interface Calls {
  running: Call[];
  /** The conversations that have results about which aac has not been asked. */
  unasked: Set<string | undefined>;
}

export function createCalls(): Calls {
  return { running: [], unasked: new Set() };
}

/** Notes an event, and tells whether it is new: a result may have come by its hook already. */
export function track(calls: Calls, event: AgentEvent): boolean {
  const { conversation } = event;
  if (event.type === 'tool')
    calls.running.push({ id: event.id, name: event.name, conversation, digest: digestOf(event.input) });
  if (event.type !== 'tool_result') return true;
  if (!calls.running.some(({ id }) => id === event.id)) return false;
  calls.running = calls.running.filter(({ id }) => id !== event.id);
  calls.unasked.add(conversation);
  return true;
}

export function isRunning({ running }: Calls, hook: JsonObject): boolean {
  return running.some((call) => call.conversation === hook.session_id && call.digest === digestOf(hook.tool_input));
}

/** Another hook may have changed the input, so a call that runs alone is taken as it is. */
export function callOf({ running }: Calls, hook: JsonObject): Call | undefined {
  const own = running.filter(({ conversation }) => conversation === hook.session_id);
  return own.length === 1 ? own[0] : own.find(({ digest }) => digest === digestOf(hook.tool_input));
}

/** Passes on the result in a hook that follows a call, and tells whether it was the last of its step. */
export function endCall(calls: Calls, hook: JsonObject, take: (event: AgentEvent) => void): boolean {
  const call = callOf(calls, hook);
  if (!call) return false;
  const output = asString(hook.error ?? asObject(hook.tool_result)?.text_result_for_llm);
  take({ ...toolResult(call.id, hook.error === undefined, output), conversation: call.conversation });
  return !calls.running.some(({ conversation }) => conversation === call.conversation);
}

function digestOf(input: unknown): string {
  return hash('sha1', JSON.stringify(input ?? null));
}
