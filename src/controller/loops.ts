const MAX_PERIOD = 5;
const WINDOW = 24;
/** Successful repeats this far apart are an agent waiting for something, not a loop. */
const WAITING_MS = 60_000;
const STALL_FAILURES = 5;

export interface Call {
  /** Hashes of the normalised call and result. */
  call: string;
  result: string;
  ok: boolean | undefined;
  /** How a nudge names it. */
  label: string;
  ts: number;
}

export type LoopResponse = 'nudged' | 'escalated';

export interface CallWindow {
  calls: Call[];
  count: number;
  /** For each period, how many calls in a row have equalled the call that many before. */
  streaks: number[];
  /** What was last done about a loop, and at which call. It outlasts a short break in that loop. */
  response?: { signature: string; kind: LoopResponse; at: number };
}

export interface Loop {
  signature: string;
  /** The calls in one cycle, 1 to 5. */
  labels: string[];
  repeats: number;
  /** False only when every call in the cycle is known to have succeeded. */
  failing: boolean;
  response?: LoopResponse;
  repeatsSinceResponse: number;
}

export function createWindow(): CallWindow {
  return { calls: [], count: 0, streaks: new Array<number>(MAX_PERIOD).fill(0) };
}

export function recordCall(window: CallWindow, call: Call): void {
  const { calls, streaks } = window;
  for (let period = 1; period <= MAX_PERIOD; period += 1) {
    const earlier = calls[calls.length - period];
    const isWaiting = earlier !== undefined && call.ok !== false && call.ts - earlier.ts >= WAITING_MS * period;
    streaks[period - 1] = earlier && isSame(earlier, call) && !isWaiting ? (streaks[period - 1] ?? 0) + 1 : 0;
  }
  calls.push(call);
  window.count += 1;
  if (calls.length > WINDOW) calls.shift();
}

/** The cycle that explains most of the latest calls, once it has come round twice with unchanged results. */
export function currentLoop(window: CallWindow): Loop | undefined {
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
  const response = window.response?.signature === signature ? window.response : undefined;
  return {
    signature,
    labels: cycle.map((call) => call.label),
    repeats: Math.floor(length / period),
    failing: cycle.some((call) => call.ok !== true),
    response: response?.kind,
    repeatsSinceResponse: response ? Math.floor(Math.min(length, window.count - response.at) / period) : 0,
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
