import type { Database } from '../../store/database.js';
import { shadowProjections } from '../../tasks/learning/policy/projections.js';
import { WITH_RESULT } from './left-out.js';
import { roundUsd, type Scope, spendIn, startedIn } from './period.js';
import type { Period, Projection, Savings } from './types.js';

const HAS_RESULT = `status IN ('${WITH_RESULT.join("', '")}')`;

/**
 * Only a task has a verified result to compare with the top rung's, so only tasks have achieved savings. What a policy
 * in shadow would have saved does not add up over runs, so a scope of some runs leaves it out.
 */
export function savingsOf(db: Database, scope: Scope = {}): Savings {
  // The first release stored a reused result's saving a second time.
  const tasks = db
    .prepare(`
      SELECT count(saved_usd) AS tasks, total(saved_usd IS NULL AND ${HAS_RESULT}) AS unpriced_tasks,
        total(saved_usd IS NULL AND NOT ${HAS_RESULT}) AS unfinished_tasks,
        total(saved_usd + coalesce(overhead_usd, 0)) FILTER (WHERE experience IS NOT 'hit') AS gross,
        total(overhead_usd) AS overhead
      FROM tasks WHERE ${startedIn('tasks', scope)} AND status != 'running'`)
    .get() as Record<'tasks' | 'unpriced_tasks' | 'unfinished_tasks' | 'gross' | 'overhead', number>;
  // A task's overhead includes that of its runs.
  const runs = db
    .prepare(`
      SELECT total(summary ->> '$.overhead.usd') FILTER (WHERE source NOT IN ('task', 'trial')) AS usd,
        total(summary ->> '$.overhead.total_ms') AS ms
      FROM runs WHERE ${startedIn('runs', scope)} AND source != 'import'`)
    .get() as Savings['overhead'];
  const overhead = tasks.overhead + runs.usd;
  return {
    achieved: {
      tasks: tasks.tasks,
      unpriced_tasks: tasks.unpriced_tasks,
      unfinished_tasks: tasks.unfinished_tasks,
      gross_usd: roundUsd(tasks.gross),
      net_usd: roundUsd(tasks.gross - overhead),
    },
    projected: [...unappliedAdvice(db, scope), ...((scope.runs ?? scope.only) ? [] : inShadow(db, scope))],
    overhead: { usd: roundUsd(overhead), ms: runs.ms },
  };
}

export function inShadow(db: Database, period: Period): Projection[] {
  return shadowProjections(db, period).map((found) => ({ source: 'shadow_policy', ...found }));
}

function unappliedAdvice(db: Database, scope: Scope): Projection[] {
  const usd = db
    .prepare<[], number>(`
      SELECT total(waste_usd) FROM ${spendIn(scope)} CROSS JOIN runs ON runs.key = run
      WHERE waste = 'loop' AND coalesce(summary ->> '$.decisions.applied', 0) = 0`)
    .pluck()
    .get();
  const detail = 'at most, had aac steered the runs that looped';
  return usd ? [{ source: 'unapplied_advice', usd: roundUsd(usd), detail }] : [];
}
