import type { Logged } from './log.js';
import { type Call, recordCall } from './loops.js';
import { createRuts, type Ruts } from './ruts.js';
import { type Conversation, type RunningCall, type State, stepCount } from './state.js';
import { noteResult } from './waste.js';

/** Some streams never finish some calls, and those must not pile up. */
const MAX_RUNNING_CALLS = 256;
/** A call that blocks for this long is no rapid poll. */
const BLOCKED_MS = 5000;
/** Where a call shows only once it is over, its time includes the model's. */
const BLOCKED_WITH_REQUEST_MS = 10_000;
/** A shorter output is a bare exit code, as from a search that found nothing. */
const MIN_ERROR_LENGTH = 16;
const SLEEPS = /\bsleep\s+\d/i;

/** Undefined in a run that was logged under the first edition of the rules, so that it replays as it ran. */
export function rutsOf(state: State, { window }: Conversation): Ruts | undefined {
  if (state.edition !== undefined) window.ruts ??= createRuts();
  return window.ruts;
}

export function startCall(state: State, conversation: Conversation, tool: Logged<'tool'>): void {
  state.toolCalls += 1;
  if (state.meter.requests === 0) state.unmetered.calls += 1;
  conversation.turnOpen = true;
  conversation.hasEdited ||= tool.kind === 'edit';
  const ruts = rutsOf(state, conversation);
  if (ruts) ruts.reply = undefined;
  if (conversation.running.size >= MAX_RUNNING_CALLS) conversation.running.clear();
  const label = `${tool.name} ${tool.preview}`.trim();
  conversation.running.set(String(tool.id), { call: tool.hash, label, isRead: tool.kind === 'read', ts: tool.ts });
}

export function endCall(state: State, conversation: Conversation, result: Logged<'tool_result'>): void {
  const { window } = conversation;
  const id = String(result.id);
  const running = conversation.running.get(id);
  if (running === undefined) return;
  // Emptying a map links its old table to the new one, and the garbage collector then copies the whole chain.
  if (conversation.running.size === 1) conversation.running = new Map();
  else conversation.running.delete(id);
  const { ok, ts, hash, preview } = result;
  const error = ok === false && preview.trim().length >= MIN_ERROR_LENGTH ? preview : undefined;
  const wait = window.ruts && waitOf(state, running, ts, window.calls.at(-1));
  const step = stepCount(state) + state.decisions.total;
  recordCall(window, { call: running.call, label: running.label, result: hash, ok, ts, error, wait, step });
  noteResult(conversation.waste, window, running.isRead);
}

function waitOf(state: State, call: RunningCall, endedAt: number, previous: Call | undefined): Call['wait'] {
  const sincePrevious = state.session.visibility.runningTools ? 0 : endedAt - (previous?.ts ?? endedAt);
  const tookLong = endedAt - call.ts >= BLOCKED_MS || sincePrevious >= BLOCKED_WITH_REQUEST_MS;
  if (!tookLong) return undefined;
  return SLEEPS.test(call.label) ? 'slept' : 'blocked';
}
