import { currentRut, leaveRuts, noteCall, type Ruts } from './ruts.js';

const MAX_PERIOD = 5;
const WINDOW = 24;
/** Successful repeats this far apart are an agent waiting for something, not a loop. */
const WAITING_MS = 60_000;
const STALL_FAILURES = 5;
const CLEAR_CYCLE_REPEATS = 3;

export interface Call {
  /** Hashes of the normalised call and result. */
  call: string;
  result: string;
  ok: boolean | undefined;
  /** How a nudge names it. */
  label: string;
  ts: number;
  /** What it said when it failed, unless that is next to nothing. */
  error?: string;
  /** The same for calls that were made side by side. */
  step?: number;
  /** Set when it took long enough to be a wait; `slept` when it asked for that itself. */
  wait?: 'blocked' | 'slept';
}

export type LoopResponse = 'nudged' | 'escalated';

export interface CallWindow {
  calls: Call[];
  count: number;
  /** For each period, how many calls in a row have equalled the call that many before. */
  streaks: number[];
  /** What was last done about a loop, and at which call. It outlasts a short break in that loop. */
  response?: { signature: string; kind: LoopResponse; at: number };
  /** Absent in a run whose rules know only short cycles. */
  ruts?: Ruts;
}

export interface Loop {
  /** Absent for a cycle of calls. `error` is varied calls that meet one error, and `reply` one reply with no tool. */
  kind?: 'error' | 'reply';
  signature: string;
  /** The calls in one round, or the error, or the reply. */
  labels: string[];
  repeats: number;
  /** False only when every call in the cycle is known to have succeeded. */
  failing: boolean;
  response?: LoopResponse;
  repeatsSinceResponse: number;
}

/** A loop apart from what was done about it. `length` is how many calls it has lasted. */
export type Repetition = Omit<Loop, 'response' | 'repeatsSinceResponse'> & { length: number };

export function createWindow(): CallWindow {
  return { calls: [], count: 0, streaks: new Array<number>(MAX_PERIOD).fill(0) };
}

export function recordCall(window: CallWindow, call: Call): void {
  const { calls, streaks } = window;
  for (let period = 1; period <= MAX_PERIOD; period += 1) {
    const earlier = calls[calls.length - period];
    const isWaiting = earlier !== undefined && call.ok !== false && call.ts - earlier.ts >= WAITING_MS * period;
    const isRepeat = earlier !== undefined && isSame(earlier, call) && !isWaiting;
    const goesOn = isRepeat && !isWait([...calls.slice(calls.length - period + 1), call]);
    streaks[period - 1] = goesOn ? (streaks[period - 1] ?? 0) + 1 : 0;
  }
  if (window.ruts) noteCall(window.ruts, call, isWait([call]));
  calls.push(call);
  window.count += 1;
  if (calls.length > WINDOW) calls.shift();
}

/** Calls that spend their time blocked are watching something, such as a quiet build. A slow failure is still one. */
function isWait(cycle: readonly Call[]): boolean {
  if (cycle.some(({ wait }) => wait === 'slept')) return true;
  return cycle.some(({ wait }) => wait) && cycle.every(({ ok }) => ok !== false);
}

/** A person who asks for the same thing again is not an agent in a loop. */
export function forgiveRepeats(window: CallWindow): void {
  if (window.response === undefined) window.streaks.fill(0);
  if (window.ruts) leaveRuts(window.ruts);
}

export function currentLoop(window: CallWindow): Loop | undefined {
  const [cycle, rut] = [currentCycle(window), window.ruts && currentRut(window.ruts)];
  const isClearCycle = cycle !== undefined && cycle.repeats >= CLEAR_CYCLE_REPEATS && rut?.kind !== 'reply';
  const found = isClearCycle ? cycle : (rut ?? cycle);
  if (found === undefined) return undefined;
  const { length, ...loop } = found;
  const response = window.response?.signature === loop.signature ? window.response : undefined;
  const callsSince = response ? Math.min(length, window.count - response.at) : 0;
  return { ...loop, response: response?.kind, repeatsSinceResponse: Math.floor(callsSince / loop.labels.length) };
}

/** The cycle that explains most of the latest calls, once it has come round twice with unchanged results. */
function currentCycle(window: CallWindow): Repetition | undefined {
  let period = 0;
  let length = 0;
  for (let tried = 1; tried <= MAX_PERIOD; tried += 1) {
    const streak = window.streaks[tried - 1] ?? 0;
    if (streak < tried || streak + tried <= length) continue;
    period = tried;
    length = streak + tried;
  }
  if (period === 0) return undefined;

  const cycle = window.calls.slice(-period);
  const signature = cycle
    .map((call) => call.call + call.result)
    .sort()
    .join();
  return {
    signature,
    labels: cycle.map((call) => call.label),
    repeats: Math.floor(length / period),
    failing: cycle.some((call) => call.ok !== true),
    length,
  };
}

/** The label of a call that keeps failing in the same way whatever the agent does in between. */
export function stalledCall(window: CallWindow, since: number): string | undefined {
  const last = window.calls.at(-1);
  if (last?.ok !== false || window.count === since) return undefined;
  const failures = window.calls.slice(since - window.count).filter((call) => isSame(call, last));
  return failures.length >= STALL_FAILURES ? last.label : undefined;
}

function isSame(a: Call, b: Call): boolean {
  return a.call === b.call && a.result === b.result && a.ok === b.ok;
}
