// The loops that are no short cycle of calls.
import type { Call, Repetition } from './loops.js';
import { createRecent, type Recent, recall, remember } from './recent.js';

const REMEMBERED_CALLS = 128;
const MIN_STALE_CALLS = 12;
const MIN_SAME_ERRORS = 4;
const MIN_SAME_REPLIES = 6;
/** The same reply this long after the last is a schedule, or a person. */
const SCHEDULED_MS = 60_000;

interface Streak {
  hash: string;
  label: string;
  count: number;
}

export interface Ruts {
  /** Each call with its result. */
  seen: Recent<true>;
  /** The calls since the last one that told the agent anything new. */
  stale: { count: number; calls: Map<string, Call> };
  error?: Streak & { firstCall: string; isVaried: boolean; step: number };
  reply?: Streak & { ts: number };
  /** The hash of the latest prompt. */
  prompt?: string;
}

export function createRuts(): Ruts {
  return { seen: createRecent(REMEMBERED_CALLS), stale: { count: 0, calls: new Map() } };
}

export function leaveRuts(ruts: Ruts): void {
  Object.assign(ruts, { ...createRuts(), error: undefined, reply: undefined });
}

export function noteCall(ruts: Ruts, call: Call, isWait: boolean): void {
  const key = call.call + call.result;
  if (!isWait && recall(ruts.seen, key)) {
    ruts.stale.count += 1;
    ruts.stale.calls.set(key, call);
  } else if (ruts.stale.count > 0) ruts.stale = { count: 0, calls: new Map() };
  remember(ruts.seen, key, true);

  const { error: label, result: hash, step = 0 } = call;
  if (label === undefined || isWait) ruts.error = undefined;
  else if (ruts.error?.hash !== hash)
    ruts.error = { hash, label, count: 1, firstCall: call.call, isVaried: false, step };
  else {
    // Calls that were made side by side are one try: the model had not seen the error yet.
    if (step !== ruts.error.step) ruts.error.count += 1;
    ruts.error.step = step;
    ruts.error.isVaried ||= call.call !== ruts.error.firstCall;
  }
}

export function noteReply(ruts: Ruts, reply: { hash: string; label: string; ts: number }): void {
  const last = ruts.reply;
  const isRepeat = last?.hash === reply.hash && reply.ts - last.ts < SCHEDULED_MS;
  ruts.reply = { ...reply, count: isRepeat ? last.count + 1 : 1 };
}

/** The same answer to another question is no repeat, and another question may need the same calls. */
export function notePrompt(ruts: Ruts, hash: string | undefined): void {
  if (hash !== ruts.prompt) leaveRuts(ruts);
  ruts.prompt = hash;
}

export function currentRut({ reply, error, stale }: Ruts): Repetition | undefined {
  if (reply && reply.count >= MIN_SAME_REPLIES) return repetitionOf('reply', reply);
  if (error?.isVaried && error.count >= MIN_SAME_ERRORS) return repetitionOf('error', error);
  // Reading again what a compaction dropped is a second round, and normal. A third is not, in whatever order.
  const rounds = 1 + Math.floor(stale.count / stale.calls.size);
  if (stale.count < MIN_STALE_CALLS || rounds < 3) return undefined;
  const calls = [...stale.calls.values()];
  return {
    signature: [...stale.calls.keys()].sort().join(),
    labels: calls.map(({ label }) => label),
    repeats: rounds,
    failing: calls.some(({ ok }) => ok !== true),
    length: stale.count,
  };
}

function repetitionOf(kind: 'error' | 'reply', { hash, label, count }: Streak): Repetition {
  return { kind, signature: `${kind} ${hash}`, labels: [label], repeats: count, failing: true, length: count };
}
