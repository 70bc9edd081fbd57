import type { Price } from '../../../protocol/capabilities.js';
import { CHARACTERS_IN_A_TOKEN, type Tuner, type Tuning } from '../../../protocol/tuning.js';
import { COMPACTION, compactedSize, HARM, OUTPUT_OF_A_LOOK_UP } from '../../controller/compaction.js';
import { LIFETIME_MS } from '../../controller/context.js';
import { requestCost } from '../../controller/cost.js';
import type { Step, Thread } from '../context/growth.js';

/** A compaction from at least this share of the threshold is taken to be the threshold's, and not the user's. */
const NEAR_THRESHOLD = 0.75;

/** How a harness compacts. */
export type Compaction = Pick<Tuner, 'compactsBetweenTurns' | 'uncachedSummaries'>;

export interface Scenario {
  /** What differs from the recording. With no setting, the replay costs what was recorded. */
  settings: Tuning;
  harness: Compaction & Pick<Tuner, 'cappedTools'>;
  /** A threshold that the thread was recorded under, and whose compactions the replay takes back. */
  withoutCompactionAt?: number;
}

export interface Replayed {
  usd: number;
  /** Those that the replay added. */
  compactions: number;
  /** The summaries of the compactions that it took back. A harness's log does not show what they cost. */
  summariesUsd: number;
}

/** What a thread's requests in the period would have cost. The agent's actions, and its cache's misses, stay as they were. */
export function replay({ prefix, steps, isSubagent }: Thread, scenario: Scenario): Replayed {
  const { settings, harness, withoutCompactionAt = Infinity } = scenario;
  const { compact_at = Infinity, tool_output_tokens: cap } = settings;
  // The setting is the main conversation's.
  const lifetime = isSubagent ? undefined : settings.cache_ttl;
  const compacted = compactedSize(prefix);
  const result: Replayed = { usd: 0, compactions: 0, summariesUsd: 0 };
  let [context, hasLostText] = [0, false];
  let last: Step | undefined;

  for (const step of steps) {
    const { price, isInPeriod, tokens } = step.request;
    const bill = isInPeriod ? price : undefined;
    const before = last?.prompt ?? 0;
    const cut = cap === undefined ? 0 : cutTokens(step, cap, harness);
    let gained = step.prompt - step.carried - cut;
    let carried = Math.max(context - (before - step.carried), Math.min(context, prefix, step.carried));
    let missed = missedTokens(step, last, carried, prefix, lifetime);

    if (step.restarts && before >= withoutCompactionAt * NEAR_THRESHOLD) {
      result.summariesUsd += summaryCost(step, bill, before, 0, scenario);
      [carried, gained, missed] = [context - COMPACTION.readAgain, 0, 0];
    } else if (step.restarts) {
      [carried, missed, hasLostText] = [step.carried, step.missed, false];
    }
    context = carried + gained;
    let fresh = Math.min(context, Math.max(0, gained + missed));

    if (last !== undefined && context >= compact_at && context > compacted && mayCompact(step, harness)) {
      result.usd += summaryCost(step, bill, context, fresh, scenario);
      result.compactions += Number(isInPeriod);
      [context, fresh, hasLostText] = [compacted, compacted - prefix, true];
    }
    result.usd += cost(step, bill, context, fresh, tokens.output, lifetime);
    if (hasLostText || cut > 0) result.usd += HARM * cost(step, bill, context, 0, OUTPUT_OF_A_LOOK_UP, lifetime);
    last = step;
  }
  return result;
}

export function mayCompact({ request }: Step, { compactsBetweenTurns }: Compaction): boolean {
  return !compactsBetweenTurns || (request.texts ?? []).some(([, sort]) => sort === undefined);
}

/** What a cap takes from the tool results that are new in this prompt. */
function cutTokens(
  { request: { texts = [] }, shares }: Step,
  cap: number,
  { cappedTools }: Scenario['harness'],
): number {
  let cut = 0;
  for (let index = 0; index < texts.length; index += 1) {
    const [characters = 0, , tool] = texts[index] ?? [];
    const tokens = shares[index] ?? 0;
    // A log may hold more of a result than the model was sent.
    const sent = Math.min(characters / CHARACTERS_IN_A_TOKEN, tokens);
    if (sent > cap && tool !== undefined && cappedTools.test(tool)) cut += tokens * (1 - cap / sent);
  }
  return cut;
}

/** How much of the `carried` tokens the cache does not have. A recorded miss stays, unless another lifetime ends it. */
function missedTokens(
  step: Step,
  last: Step | undefined,
  carried: number,
  prefix: number,
  lifetime: Tuning['cache_ttl'],
): number {
  const hingesOnLifetime = step.sinceLastMs > LIFETIME_MS['5m'] && step.sinceLastMs <= LIFETIME_MS['1h'];
  if (hingesOnLifetime && lifetime !== undefined && lifetime !== last?.lifetime && !step.changesModel) {
    return lifetime === '1h' ? Math.min(0, step.missed) : carried;
  }
  const isCold = step.missed > step.carried / 2;
  const missed = step.missed + (isCold ? Math.max(0, carried - step.carried) : 0);
  return Math.min(missed, carried - Math.min(step.request.tokens.cache_read, prefix));
}

function summaryCost(step: Step, price: Price | undefined, prompt: number, fresh: number, scenario: Scenario): number {
  const { harness, settings } = scenario;
  if (!harness.uncachedSummaries) return cost(step, price, prompt, fresh, COMPACTION.summary, settings.cache_ttl);
  return harness.uncachedSummaries * cost(step, price, prompt, prompt, COMPACTION.summary, undefined);
}

/** A request like the recorded one, but of these sizes. Its fresh tokens are written to the cache in the same share. */
function cost(
  step: Step,
  price: Price | undefined,
  prompt: number,
  fresh: number,
  output: number,
  lifetime: Tuning['cache_ttl'],
): number {
  if (price === undefined) return 0;
  const { input, cache_write: written, cache_write_1h: forAnHour } = step.request.tokens;
  const cache_write = written === 0 ? 0 : (fresh * written) / (written + input);
  const hourShare = lifetime === undefined ? forAnHour / (written || 1) : Number(lifetime === '1h');
  const cache_write_1h = cache_write * hourShare;
  const tokens = {
    input: fresh - cache_write,
    cache_read: prompt - fresh,
    cache_write,
    cache_write_1h,
    output,
    reasoning: 0,
  };
  return step.billed * requestCost(tokens, price);
}
