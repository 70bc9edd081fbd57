import type { Database } from '../../store/database.js';
import { type Scope, spendIn, startedIn } from './period.js';
import type { ActionCounts, Activity } from './types.js';

/** From the runs' summaries, which outlast pruning. */
export function activityOf(db: Database, scope: Scope = {}): Activity {
  const { runs, total, applied } = db
    .prepare(`
      SELECT count(*) AS runs, total(summary ->> '$.decisions.total') AS total,
        total(summary ->> '$.decisions.applied') AS applied
      FROM runs WHERE ${startedIn('runs', scope)}`)
    .get() as { runs: number; total: number; applied: number };
  const actions = db
    .prepare<[], [string, number]>(`
      SELECT action.key, total(action.value) FROM runs, json_each(summary, '$.decisions.by_action') action
      WHERE ${startedIn('runs', scope)} GROUP BY action.key`)
    .raw()
    .all();
  const { on_plan, ...doubts } = db
    .prepare(`
      SELECT total(summary ->> '$.billing' = 'plan') AS on_plan, total(summary ->> '$.billing' IS NULL) AS billing_unknown,
        total(status != 'running' AND NOT summary ->> '$.tokens.complete') AS incomplete
      FROM runs WHERE key IN (SELECT run FROM ${spendIn(scope)})`)
    .get() as { on_plan: number; billing_unknown: number; incomplete: number };
  const experience = db
    .prepare(
      `SELECT count(experience) AS lookups, total(experience = 'hit') AS hits FROM tasks WHERE ${startedIn('tasks', scope)}`,
    )
    .get() as Activity['experience'];
  const by_action: ActionCounts = Object.fromEntries(actions);
  return { runs, decisions: { total, applied, by_action }, on_plan: on_plan > 0, ...doubts, experience };
}
