import { promptTokens, type Tokens, toTokens } from '../../protocol/tokens.js';
import { requestCost } from './cost.js';
import { priceOf } from './ladder.js';
import type { Conversation, OpenDecision, State } from './state.js';

export const LIFETIME_MS = { '5m': 300_000, '1h': 3_600_000 };
/** A prompt that falls below this share of the one before was compacted or cleared. */
export const COMPACTED_BELOW = 0.7;
/** No harness compacts a smaller prompt, so a fall from there has another cause. */
const SMALLEST_COMPACTED = 50_000;

export type Lifetime = keyof typeof LIFETIME_MS;

/** What a conversation sends with every request. */
export interface ContextTracker {
  /** The last prompt and its reply. */
  tokens: number;
  /** The smallest prompt so far, which stands in for the instructions and tool definitions. */
  prefix?: number;
  /** The time of the last request that used the cache. */
  cachedAt?: number;
  lifetime?: Lifetime;
  /** aac's last decision to compact, and the size then, until the prompt has shrunk. */
  ordered?: { decision: OpenDecision; tokens: number; wasRefused?: boolean };
  /** The harness has compacted by itself, and the model has not been given the goal since. */
  lacksGoal?: boolean;
}

export interface Outlook {
  tokens: number;
  /** The next request, if it is sent now. Absent without a price. */
  nextUsd?: number;
  /** The same once the cache is cold. */
  coldUsd?: number;
  /** Absent when no request has used a cache. */
  coldAt?: number;
}

/** How long the cache was asked to keep a prompt. A request that writes nothing leaves that as it was. */
export function lifetimeOf(tokens: Tokens, before: Lifetime = '5m'): Lifetime {
  return tokens.cache_write_1h > 0 ? '1h' : tokens.cache_write > 0 ? '5m' : before;
}

/** Gives aac's decision to compact when this request shows that the prompt has shrunk since. */
export function noteRequest(
  { context, lastRequest }: Conversation,
  tokens: Tokens,
  ts: number,
): OpenDecision | undefined {
  const [before, prompt] = [lastRequest ? promptTokens(lastRequest) : 0, promptTokens(tokens)];
  if (prompt === 0) return undefined;
  context.tokens = prompt + tokens.output;
  context.prefix = Math.min(context.prefix ?? prompt, prompt);
  context.lifetime = lifetimeOf(tokens, context.lifetime);
  if (tokens.cache_read + tokens.cache_write > 0) context.cachedAt = ts;

  const { ordered } = context;
  const from = Math.max(before, ordered?.tokens ?? 0);
  if (from < SMALLEST_COMPACTED || prompt >= from * COMPACTED_BELOW) return undefined;
  context.ordered = undefined;
  context.lacksGoal = ordered === undefined || ordered.wasRefused;
  return ordered?.decision;
}

/** The main conversation's next request, taken to have a reply as long as the last one. */
export function outlookOf(state: State, now: number): Outlook | undefined {
  const { context, lastRequest, model = state.config.default_model } = state.main;
  const { tokens, cachedAt, lifetime = '5m' } = context;
  if (lastRequest === undefined || tokens === 0) return undefined;
  const coldAt = cachedAt === undefined ? undefined : cachedAt + LIFETIME_MS[lifetime];
  const price = model === undefined ? undefined : priceOf(state, model);
  if (price === undefined) return { tokens, coldAt };

  const { output } = lastRequest;
  const costWith = (fresh: number): number => {
    const written = { cache_write: fresh, cache_write_1h: lifetime === '1h' ? fresh : 0 };
    const sent = coldAt === undefined ? { input: fresh } : written;
    return requestCost(toTokens({ ...sent, cache_read: tokens - fresh, output }), price);
  };
  const coldUsd = costWith(tokens);
  return { tokens, coldAt, coldUsd, nextUsd: now < (coldAt ?? 0) ? costWith(Math.min(output, tokens)) : coldUsd };
}
