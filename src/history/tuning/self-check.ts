import type { Database } from '../../store/database.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { sum } from '../../tasks/learning/statistics.js';
import type { Step, Thread } from '../context/growth.js';
import { threadsIn } from '../context/threads.js';
import { boundsOf, roundUsd } from '../reports/period.js';
import type { Period } from '../reports/types.js';
import { type Applied, appliedTunings } from './records.js';
import { mayCompact, replay } from './replay.js';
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
  return {
    harness,
    settings,
    applied_at,
    active: ended_at === null,
    sessions: sessions.length,
    recorded_usd: roundUsd(sum(costs.map(({ recorded }) => recorded))),
    saved_usd: roundUsd(sum(costs.map(({ saved }) => saved))),
    uncompacted_sessions: sessions.filter((session) => session.some((thread) => ignoresThreshold(thread, applied)))
      .length,
  };
}

/** What a cap cut off was never recorded, so it is credited with nothing. */
function costsOf(thread: Thread, applied: Applied): Record<'recorded' | 'saved', number> {
  const { settings, before, compaction } = applied;
  const harness = { ...compaction, cappedTools: /^$/ };
  const recorded = replay(thread, { settings: {}, harness }).usd;
  // Whatever the old threshold was, it let this thread grow as far as it did.
  const peak = thread.steps.reduce((most, { prompt }) => Math.max(most, prompt), 0);
  const old = { cache_ttl: before.cache_ttl, compact_at: before.compact_at && Math.max(before.compact_at, peak + 1) };
  const withoutCompactionAt = ignoresThreshold(thread, applied) ? undefined : settings.compact_at;
  const { usd, summariesUsd } = replay(thread, { settings: old, harness, withoutCompactionAt });
  return { recorded, saved: usd - recorded - summariesUsd };
}

/** One large result can carry a prompt far past the threshold, and the request for a summary may follow it there. A third must not. */
function ignoresThreshold({ steps, isSubagent }: Thread, { settings, compaction }: Applied): boolean {
  const { compact_at = Infinity } = settings;
  const staysPast = (step: Step, index: number): boolean =>
    step.prompt > compact_at * TOLERANCE &&
    steps.slice(Math.max(0, index - 2), index).filter(({ prompt }) => prompt > compact_at).length === 2;
  return !isSubagent && steps.some((step, index) => staysPast(step, index) && mayCompact(step, compaction));
}
