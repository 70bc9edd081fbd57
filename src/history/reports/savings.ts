import type { Database } from '../../store/database.js';
import { shadowProjections } from '../../tasks/learning/policy/projections.js';
import { boundsOf, roundUsd, spendIn } from './period.js';
import type { Period, Projection, Savings } from './types.js';

const STARTED_IN_PERIOD = 'started_at >= @since AND started_at < @until';

/** Only a task has a verified result to compare with the top rung's, so only tasks have achieved savings. */
export function savingsOf(db: Database, period: Period = {}): Savings {
  const bounds = boundsOf(period);
  // The first release stored a reused result's saving a second time.
  const tasks = db
    .prepare(`
      SELECT count(saved_usd) AS tasks, count(*) - count(saved_usd) AS unpriced_tasks,
        total(saved_usd + coalesce(overhead_usd, 0)) FILTER (WHERE experience IS NOT 'hit') AS gross,
        total(overhead_usd) AS overhead
      FROM tasks WHERE ${STARTED_IN_PERIOD} AND status != 'running'`)
    .get(bounds) as { tasks: number; unpriced_tasks: number; gross: number; overhead: number };
  // A task's overhead includes that of its runs.
  const runs = db
    .prepare(`
      SELECT total(summary ->> '$.overhead.usd') FILTER (WHERE source NOT IN ('task', 'trial')) AS usd,
        total(summary ->> '$.overhead.total_ms') AS ms
      FROM runs WHERE ${STARTED_IN_PERIOD} AND source != 'import'`)
    .get(bounds) as Savings['overhead'];
  const inShadow = shadowProjections(db, period).map((found): Projection => ({ source: 'shadow_policy', ...found }));
  const overhead = tasks.overhead + runs.usd;
  return {
    achieved: {
      tasks: tasks.tasks,
      unpriced_tasks: tasks.unpriced_tasks,
      gross_usd: roundUsd(tasks.gross),
      net_usd: roundUsd(tasks.gross - overhead),
    },
    projected: [...unappliedAdvice(db, period), ...inShadow],
    overhead: { usd: roundUsd(overhead), ms: runs.ms },
  };
}

function unappliedAdvice(db: Database, period: Period): Projection[] {
  const usd = db
    .prepare<[], number>(`
      SELECT total(waste_usd) FROM ${spendIn(period)} CROSS JOIN runs ON runs.key = run
      WHERE waste = 'loop' AND coalesce(summary ->> '$.decisions.applied', 0) = 0`)
    .pluck()
    .get();
  const detail = 'at most, had aac steered the runs that looped';
  return usd ? [{ source: 'unapplied_advice', usd: roundUsd(usd), detail }] : [];
}
