import type { Price } from '../../protocol/capabilities.js';
import { promptTokens, type Tokens } from '../../protocol/tokens.js';
import { requestCost } from './cost.js';
import { type CallWindow, currentLoop } from './loops.js';
import type { Charge } from './meter.js';

/** A second try is a check; from the third it is a loop. */
const LOOP_REPEATS = 3;
const MAX_READS = 500;
/** Providers cache no prompt shorter than this. */
const MIN_CACHED_TOKENS = 1024;

/** The part of a charge that bought nothing. It is for reports: no decision depends on it. */
export interface Wasted {
  kind: 'loop' | 'repeated_read' | 'lost_cache' | 'model_switch';
  share: number;
}

export interface WasteTracker {
  /** What was read in this turn, with what came back. */
  reads: Set<string>;
  /** Tool results since the last charge: all of them, and those that told the model nothing new. */
  results: { total: number; loop: number; repeated_read: number };
  last?: { request?: string; model: string; tokens: Tokens; wasted?: Wasted; lostUsd?: number };
}

export function createWasteTracker(): WasteTracker {
  return { reads: new Set(), results: { total: 0, loop: 0, repeated_read: 0 } };
}

/** Takes note of the call that has just entered the window. */
export function noteResult(tracker: WasteTracker, window: CallWindow, isRead: boolean): void {
  const { reads, results } = tracker;
  const call = window.calls.at(-1);
  const read = isRead && call?.ok !== false ? `${call?.call}${call?.result}` : undefined;
  results.total += 1;
  if ((currentLoop(window)?.repeats ?? 0) >= LOOP_REPEATS) results.loop += 1;
  else if (read !== undefined && reads.has(read)) results.repeated_read += 1;
  if (reads.size >= MAX_READS) reads.clear();
  if (read !== undefined) reads.add(read);
}

/** A request is waste as far as the results that it follows were repeats, or its prompt should have been cached. */
export function wasteOfRequest(tracker: WasteTracker, charge: Charge, price: Price | undefined): Wasted | undefined {
  const { request, model, tokens, usd } = charge;
  const previous = tracker.last;
  let current = previous;
  if (current === undefined || request === undefined || request !== current.request) {
    current = { request, model, tokens, wasted: takeRepeats(tracker, 0) };
    // A prompt that shrank was compacted, so the model no longer has what it read.
    if (previous && promptTokens(tokens) < promptTokens(previous.tokens)) tracker.reads.clear();
    else if (previous && price && !current.wasted) current.lostUsd = lostCacheUsd(previous.tokens, tokens, price);
    if (current.lostUsd) current.wasted = { kind: model === previous?.model ? 'lost_cache' : 'model_switch', share: 0 };
    tracker.last = current;
  }
  const { wasted, lostUsd } = current;
  return wasted && lostUsd && usd ? { kind: wasted.kind, share: Math.min(1, lostUsd / usd) } : wasted;
}

/** Where a stream hides its requests, each tool call and the final answer get an equal share of the total. */
export function wasteOfTotal(tracker: WasteTracker): Wasted | undefined {
  return tracker.last === undefined ? takeRepeats(tracker, 1) : undefined;
}

function takeRepeats({ results }: WasteTracker, otherSteps: number): Wasted | undefined {
  const { total, loop, repeated_read } = results;
  results.total = results.loop = results.repeated_read = 0;
  if (loop + repeated_read === 0) return undefined;
  return { kind: loop > 0 ? 'loop' : 'repeated_read', share: (loop + repeated_read) / (total + otherSteps) };
}

/** What was paid above the price of reading from the cache, when most of what had been cached was sent anew. */
function lostCacheUsd(before: Tokens, now: Tokens, price: Price): number | undefined {
  const cached = before.cache_read + before.cache_write;
  if (cached < MIN_CACHED_TOKENS || now.cache_read >= cached / 2) return undefined;
  const resent = now.input + now.cache_write;
  const kept = 1 - (cached - now.cache_read) / resent;
  const warm = {
    ...now,
    cache_read: cached,
    input: now.input * kept,
    cache_write: now.cache_write * kept,
    cache_write_1h: now.cache_write_1h * kept,
  };
  return Math.max(0, requestCost(now, price) - requestCost(warm, price));
}
