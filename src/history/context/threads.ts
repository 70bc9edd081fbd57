import type { Price } from '../../../protocol/capabilities.js';
import type { Tokens } from '../../../protocol/tokens.js';
import type { TextSize } from '../../controller/sizes.js';
import type { Database } from '../../store/database.js';
import { SLOT_MS } from '../../store/ledger-schema.js';
import { JOIN_SIZES } from '../../store/request-sizes.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { boundsOf, passesFilter, type Scope } from '../reports/period.js';
import { type Thread, traceThread } from './growth.js';

const DAY_MS = 86_400_000;

/** One request as the store has it. */
export interface StoredRequest {
  ts: number;
  model: string;
  tokens: Tokens;
  usd: number | null;
  price: Price | undefined;
  isInPeriod: boolean;
  isFirst: boolean;
  /** Absent when its sizes were never stored. */
  texts: TextSize[] | undefined;
}

type Row = [
  isKept: number,
  agent: string | null,
  isFirst: number | null,
  texts: string | null,
  model: string,
  usd: number | null,
  ...counts: [ts: number, input: number, read: number, written: number, writtenForAnHour: number, output: number],
];

/**
 * Each conversation and sub-agent that made a request in the period, oldest first. A thread is whole, because what a
 * request costs depends on those before it.
 */
export function* threadsIn(db: Database, period: Scope, prices: PriceSources, only?: string): Generator<Thread> {
  const { since, until } = boundsOf(period);
  const conversations = db
    .prepare<[object], [string, string]>(`
      SELECT harness, conversation FROM usage
      WHERE run IN (SELECT run FROM spend WHERE slot >= @slot) AND +ts >= @since AND +ts < @until
        AND harness = coalesce(@only, harness) AND ${passesFilter(period)}
      GROUP BY harness, conversation ORDER BY min(ts), conversation`)
    .raw()
    .all({ slot: Math.floor(since / SLOT_MS), since, until, only: only ?? null });
  const rowsOf = db
    .prepare<[string, string], Row>(`
      SELECT ${passesFilter(period)}, agent, is_first, texts, model, usd, ts, input, cache_read, cache_write, cache_write_1h, output
      FROM usage ${JOIN_SIZES}
      WHERE usage.harness = ? AND usage.conversation = ? AND NOT remainder AND input + cache_read + cache_write > 0
      ORDER BY coalesce(logged_at, ts), id`)
    .raw();
  const priceOf = dailyPrices(prices);
  const usualPrefix = new Map<string, number>();

  for (const [harness, conversation] of conversations) {
    const byAgent = new Map<string, StoredRequest[]>();
    for (const row of rowsOf.all(harness, conversation)) {
      const [isKept, agent, isFirst, texts, model, usd, ts, input, cache_read, cache_write, cache_write_1h, output] =
        row;
      const requests = byAgent.get(agent ?? '') ?? [];
      if (requests.length === 0) byAgent.set(agent ?? '', requests);
      requests.push({
        ts,
        model,
        tokens: { input, cache_read, cache_write, cache_write_1h, output, reasoning: 0 },
        usd,
        price: priceOf(model, ts),
        isInPeriod: isKept === 1 && ts >= since && ts < until,
        isFirst: isFirst === 1,
        texts: texts === null ? undefined : (JSON.parse(texts) as TextSize[]),
      });
    }
    for (const [agent, requests] of byAgent) {
      const { prefix, steps } = traceThread(requests, usualPrefix.get(harness));
      if (agent === '' && requests[0]?.isFirst) usualPrefix.set(harness, prefix);
      yield { harness, conversation, isSubagent: agent !== '', prefix, steps };
    }
  }
}

/** A price only says how a request's dollars divide among its tokens, so one look-up a day will do. */
function dailyPrices({ configured, catalog }: PriceSources): (model: string, ts: number) => Price | undefined {
  const known = new Map<string, Map<number, Price | undefined>>();
  return (model, ts) => {
    const days = known.get(model) ?? new Map<number, Price | undefined>();
    if (days.size === 0) known.set(model, days);
    const day = Math.floor(ts / DAY_MS);
    if (!days.has(day)) days.set(day, configured.get(model) ?? catalog(model, { at: ts }));
    return days.get(day);
  };
}
