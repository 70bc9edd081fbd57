import { buildReport } from '../../../history/reports/report.js';
import { totalsBy } from '../../../history/reports/totals.js';
import type { Period, ReportRow } from '../../../history/reports/types.js';
import type { Database } from '../../../store/database.js';
import { startOfDay } from '../../../store/local-day.js';
import { listRuns } from '../../../store/run-queries.js';
import { formatTime } from '../../../system/text/units.js';
import type { Overview } from '../api.js';

/** A log with a wrong clock must not turn into decades of empty days. */
const MAX_QUIET_DAYS = 3660;

const HINT = 'No runs yet. `aac import` reads the logs that your agents have already written.';

const NOTHING: Omit<ReportRow, 'key'> = {
  runs: 0,
  requests: 0,
  tokens: { input: 0, cache_read: 0, cache_write: 0, output: 0, reasoning: 0 },
  cost: { usd: 0, basis: 'reported' },
  waste_usd: 0,
};

export function overview(db: Database, { days }: { days?: number }): Overview {
  const period = lastDays(days);
  const report = buildReport(db, 'day', period);
  return {
    report: { ...report, rows: withQuietDays(report.rows, period.since) },
    by: {
      model: totalsBy(db, 'model', period),
      project: totalsBy(db, 'project', period),
      agent: totalsBy(db, 'agent', period),
    },
    hint: listRuns(db, 1).length === 0 ? HINT : undefined,
  };
}

/** The last so many local days, today included, or all time. */
export function lastDays(days: number | undefined): Period {
  return days === undefined ? {} : { since: daysAgo(days - 1) };
}

function withQuietDays(rows: readonly ReportRow[], since: number | undefined): ReportRow[] {
  const byDay = new Map(rows.map((row) => [row.key, row]));
  const first = since === undefined ? (rows[0]?.key ?? dayOf(Date.now())) : dayOf(since);
  for (let back = 0; back < MAX_QUIET_DAYS; back += 1) {
    const key = dayOf(daysAgo(back));
    if (key < first) break;
    if (!byDay.has(key)) byDay.set(key, { key, ...NOTHING });
  }
  return [...byDay.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

function daysAgo(count: number): number {
  const date = new Date();
  return startOfDay(date.setDate(date.getDate() - count));
}

function dayOf(ms: number): string {
  return formatTime(ms).slice(0, 10);
}
