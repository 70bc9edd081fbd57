import type { Database } from '../../store/database.js';
import { boundsOf, spendIn } from './period.js';
import type { ActionCounts, Activity, Period } from './types.js';

const STARTED_IN_PERIOD = 'started_at >= @since AND started_at < @until';

/** From the runs' summaries, which outlast pruning. */
export function activityOf(db: Database, period: Period = {}): Activity {
  const bounds = boundsOf(period);
  const { runs, total, applied } = db
    .prepare(`
      SELECT count(*) AS runs, total(summary ->> '$.decisions.total') AS total,
        total(summary ->> '$.decisions.applied') AS applied
      FROM runs WHERE ${STARTED_IN_PERIOD}`)
    .get(bounds) as { runs: number; total: number; applied: number };
  const actions = db
    .prepare<[object], [string, number]>(`
      SELECT action.key, total(action.value) FROM runs, json_each(summary, '$.decisions.by_action') action
      WHERE ${STARTED_IN_PERIOD} GROUP BY action.key`)
    .raw()
    .all(bounds);
  const { on_plan, ...doubts } = db
    .prepare(`
      SELECT total(summary ->> '$.billing' = 'plan') AS on_plan, total(summary ->> '$.billing' IS NULL) AS billing_unknown,
        total(status != 'running' AND NOT summary ->> '$.tokens.complete') AS incomplete
      FROM runs WHERE key IN (SELECT run FROM ${spendIn(period)})`)
    .get() as { on_plan: number; billing_unknown: number; incomplete: number };
  const experience = db
    .prepare(
      `SELECT count(experience) AS lookups, total(experience = 'hit') AS hits FROM tasks WHERE ${STARTED_IN_PERIOD}`,
    )
    .get(bounds) as Activity['experience'];
  const by_action: ActionCounts = Object.fromEntries(actions);
  return { runs, decisions: { total, applied, by_action }, on_plan: on_plan > 0, ...doubts, experience };
}
