import type { Summary } from '../../../protocol/summary.js';

/** Each bucket is this much wider than the last, so a percentile is within 3% at any size. */
const BUCKET_RATIO = 1.05;
const SMALLEST_MS = 0.0001;

/** The time that decisions took, in bounded memory. */
export interface Latencies {
  buckets: Map<number, number>;
  count: number;
  totalMs: number;
  overBudget: number;
}

export function createLatencies(): Latencies {
  return { buckets: new Map(), count: 0, totalMs: 0, overBudget: 0 };
}

export function recordLatency(latencies: Latencies, ms: number, budgetMs: number): void {
  const bucket = Math.round(Math.log(Math.max(ms, SMALLEST_MS)) / Math.log(BUCKET_RATIO));
  latencies.buckets.set(bucket, (latencies.buckets.get(bucket) ?? 0) + 1);
  latencies.count += 1;
  latencies.totalMs += ms;
  if (ms > budgetMs) latencies.overBudget += 1;
}

export function latencySummary(latencies: Latencies): Omit<Summary['overhead'], 'usd'> {
  const ascending = Int32Array.from(latencies.buckets.keys()).sort();
  return {
    p50_ms: percentile(latencies, ascending, 0.5),
    p95_ms: percentile(latencies, ascending, 0.95),
    total_ms: Number(latencies.totalMs.toFixed(3)),
    over_budget: latencies.overBudget,
  };
}

function percentile({ buckets, count }: Latencies, ascending: Int32Array, share: number): number {
  let seen = 0;
  for (const bucket of ascending) {
    seen += buckets.get(bucket) ?? 0;
    if (seen >= share * count) return Number((BUCKET_RATIO ** bucket).toPrecision(2));
  }
  return 0;
}
