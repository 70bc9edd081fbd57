import type { Summary } from '../../../protocol/summary.js';
import type { Database } from '../../store/database.js';
import { descendantsOf, isAttempt, type StoredRun } from '../../store/run-queries.js';
import { totalSummary } from './total-summary.js';

/** A task's own run spends nothing, so a person is shown it with its attempts added up. Other runs have no such total. */
export function storedTotal(db: Database, run: StoredRun): Summary | undefined {
  if (run.bridge !== 'task' || run.summary === null) return undefined;
  const family = [run, ...descendantsOf(db, run)];
  const summariesOf = (runs: StoredRun[]): Summary[] => runs.flatMap(({ summary }) => summary ?? []);
  const deciders = family.filter(({ bridge }) => bridge === 'task');
  const { status, stop_reason, stop } = summariesOf(deciders).at(-1) ?? run.summary;
  const total = totalSummary(summariesOf(family.filter(isAttempt)), summariesOf(deciders));
  const duration_ms = summariesOf(deciders).reduce((sum, summary) => sum + summary.duration_ms, 0);
  return { ...total, run: run.id, bridge: run.bridge, status, stop_reason, stop, duration_ms };
}
