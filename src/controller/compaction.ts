import type { Price } from '../../protocol/capabilities.js';
import { toTokens } from '../../protocol/tokens.js';
import { requestCost } from './cost.js';
import { priceOf } from './ladder.js';
import type { Situation } from './policy.js';
import { type Conversation, follows, type State } from './state.js';

/** What a compaction causes, in tokens. docs/tuning.md says where these figures come from. */
export const COMPACTION = { summary: 5000, kept: 10_000, readAgain: 8000 };
/** The share of requests that need removed text, at the bound on harm. Each is charged one more request. */
export const HARM = 0.1;
export const OUTPUT_OF_A_LOOK_UP = 200;
/** The lowest threshold, and the lowest cap, at which no more than a tenth of requests needed removed text. */
export const HARM_BOUND = { compact_at: 130_000, tool_output_tokens: 2000 };
/** The least room for new work between two compactions. */
const WORKING_TOKENS = 50_000;

export const GOAL_REMINDER =
  'aac: The conversation was compacted. Go on from where you were with what the user asked for.';

/** What compacting now would do to the bill. */
export interface CompactionPrices {
  /** The summary, and the shorter prompt written to the cache. */
  usd: number;
  /** What it saves over the remaining steps, less all that it costs, if they run on this model or else the current one. */
  gain(switchTo?: Price): number;
}

export function compactedSize(prefix: number): number {
  return prefix + COMPACTION.summary + COMPACTION.kept + COMPACTION.readAgain;
}

/** Within the bound on harm, and so far above the prefix that compaction cannot thrash. */
export function lowestThreshold(prefix: number): number {
  return Math.max(HARM_BOUND.compact_at, 2 * prefix, compactedSize(prefix) + WORKING_TOKENS);
}

/** `undefined` where compaction is not aac's to decide, or nothing says what it would cost. */
export function compactionPrices(
  state: State,
  conversation: Conversation,
  { point, remaining_steps: steps }: Situation,
): CompactionPrices | undefined {
  if (point !== 'step' || !mayCompact(state, conversation)) return undefined;
  const model = conversation.model ?? conversation.rung ?? state.config.default_model;
  const current = model === undefined ? undefined : priceOf(state, model);
  if (current === undefined) return undefined;

  const { tokens, prefix = tokens, lifetime } = conversation.context;
  const compacted = compactedSize(prefix);
  const cost = (price: Price, prompt: number, fresh: number, output = 0): number => {
    const cache_write_1h = lifetime === '1h' ? fresh : 0;
    return requestCost(toTokens({ cache_read: prompt - fresh, cache_write: fresh, cache_write_1h, output }), price);
  };
  const summary = cost(current, tokens, state.offered.compaction === 'uncached' ? tokens : 0, COMPACTION.summary);
  return {
    usd: summary + cost(current, compacted - prefix, compacted - prefix),
    gain(switchTo) {
      const price = switchTo ?? current;
      const rest = (prompt: number, fresh: number): number =>
        cost(price, prompt, switchTo ? prompt : fresh) + Math.max(0, steps - 1) * cost(price, prompt, 0);
      const lookUps = steps * HARM * cost(price, compacted, 0, OUTPUT_OF_A_LOOK_UP);
      return rest(tokens, 0) - rest(compacted, compacted - prefix) - summary - lookUps;
    },
  };
}

function mayCompact(state: State, { depth, context: { tokens, ordered } }: Conversation): boolean {
  if (state.config.tuned === undefined || depth > 0 || !state.session.levers.includes('compact')) return false;
  // One that has not shrunk the prompt is not tried again at every step.
  if (ordered !== undefined && tokens < ordered.tokens + WORKING_TOKENS) return false;
  return !follows(state) || (state.asks && state.offered.compaction !== undefined);
}
