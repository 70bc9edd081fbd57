import type { Database } from '../../store/database.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { sum } from '../../tasks/learning/statistics.js';
import type { Thread } from '../context/growth.js';
import { threadsIn } from '../context/threads.js';
import { boundsOf, roundUsd } from '../reports/period.js';
import type { Period } from '../reports/types.js';
import { type Applied, appliedTunings } from './records.js';
import { replay } from './replay.js';
import { sessionsOf } from './trials.js';
import type { Achieved } from './types.js';

/** A harness only estimates its prompt's size, so it may pass the threshold by a little. */
const TOLERANCE = 1.1;

/** What each apply has saved in the period. One that was undone before any session ran is left out. */
export function achievedIn(db: Database, period: Period, prices: PriceSources): Achieved[] {
  const bounds = boundsOf(period);
  return appliedTunings(db)
    .map((applied) => {
      const since = Math.max(bounds.since, applied.applied_at);
      const until = Math.min(bounds.until, applied.ended_at ?? Infinity);
      return checkApplied(applied, threadsIn(db, { since, until }, prices, applied.harness));
    })
    .filter(({ active, sessions }) => active || sessions > 0);
}

/** Sets the recorded spend against a replay of the same requests under the old settings. */
export function checkApplied(applied: Applied, threads: Iterable<Thread>): Achieved {
  const { harness, settings, applied_at, ended_at } = applied;
  // A harness reads its settings when it starts.
  const sessions = sessionsOf([...threads].filter(({ steps }) => (steps[0]?.request.ts ?? 0) >= applied_at));
  const costs = sessions.flat().map((thread) => costsOf(thread, applied));
  const threshold = settings.compact_at ?? Infinity;
  return {
    harness,
    settings,
    applied_at,
    active: ended_at === null,
    sessions: sessions.length,
    recorded_usd: roundUsd(sum(costs.map(({ recorded }) => recorded))),
    saved_usd: roundUsd(sum(costs.map(({ saved }) => saved))),
    uncompacted_sessions: sessions.filter((session) => session.some((thread) => passes(thread, threshold))).length,
  };
}

/** What a cap cut off was never recorded, so it is credited with nothing. */
function costsOf(
  thread: Thread,
  { settings, before, uncachedSummaries }: Applied,
): Record<'recorded' | 'saved', number> {
  const harness = { cappedTools: /^$/, uncachedSummaries };
  const recorded = replay(thread, { settings: {}, harness }).usd;
  // Whatever the old threshold was, it let this thread grow as far as it did.
  const peak = thread.steps.reduce((most, { prompt }) => Math.max(most, prompt), 0);
  const old = { cache_ttl: before.cache_ttl, compact_at: before.compact_at && Math.max(before.compact_at, peak + 1) };
  const withoutCompactionAt = passes(thread, settings.compact_at ?? Infinity) ? undefined : settings.compact_at;
  const { usd, summariesUsd } = replay(thread, { settings: old, harness, withoutCompactionAt });
  return { recorded, saved: usd - recorded - summariesUsd };
}

/** One large result can carry a single prompt far past the threshold. A second request must not follow it there. */
function passes({ steps, isSubagent }: Thread, threshold: number): boolean {
  const isPast = (index: number, factor: number): boolean => (steps[index]?.prompt ?? 0) > threshold * factor;
  return (
    !isSubagent && steps.some((_, index) => isPast(index, TOLERANCE) && isPast(index - 1, 1) && isPast(index - 2, 1))
  );
}
