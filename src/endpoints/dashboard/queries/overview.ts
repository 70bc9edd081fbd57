import { addReports, addRows } from '../../../history/reports/add-reports.js';
import { buildReport } from '../../../history/reports/report.js';
import { inShadow } from '../../../history/reports/savings.js';
import { totalsBy } from '../../../history/reports/totals.js';
import type { Grouping, Period, ReportRow } from '../../../history/reports/types.js';
import type { Database } from '../../../store/database.js';
import { startOfDay } from '../../../store/local-day.js';
import { listRuns } from '../../../store/run-queries.js';
import { formatTime } from '../../../system/text/units.js';
import type { Overview } from '../api.js';
import { keptEstimate, sumOverRuns } from './kept-answers.js';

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

type Figures = Pick<Overview, 'report' | 'by'>;

export function overview(db: Database, { days }: { days?: number }): Overview {
  const period = lastDays(days);
  const { report, by } = figuresOf(db, period);
  const { achieved, overhead, projected } = report.savings;
  const tasks = [achieved.tasks, achieved.unpriced_tasks, achieved.unfinished_tasks, overhead.usd];
  const shadows = keptEstimate(db, ['shadow', period], tasks, () => inShadow(db, period));
  return {
    report: {
      ...report,
      rows: withQuietDays(report.rows, period.since),
      savings: { ...report.savings, projected: [...projected, ...shadows] },
    },
    by,
    hint: listRuns(db, 1).length === 0 ? HINT : undefined,
    earlier: report.total.runs === 0 ? allSpend(db) : undefined,
  };
}

function figuresOf(db: Database, period: Period): Figures {
  return sumOverRuns<Figures>(db, {
    question: ['overview', period],
    partOf(runs) {
      const rowsBy = (by: Grouping): ReportRow[] => totalsBy(db, by, { ...period, runs });
      const by = { model: rowsBy('model'), project: rowsBy('project'), agent: rowsBy('agent') };
      return { report: buildReport(db, 'day', { ...period, runs }), by };
    },
    add(a, b) {
      const rowsBy = (by: keyof Figures['by']): ReportRow[] => addRows(a.by[by], b.by[by]);
      const by = { model: rowsBy('model'), project: rowsBy('project'), agent: rowsBy('agent') };
      return { report: addReports(a.report, b.report), by };
    },
  });
}

function allSpend(db: Database): Overview['earlier'] {
  const { total, rows } = figuresOf(db, {}).report;
  const last = rows.at(-1);
  return last && { cost: total.cost, runs: total.runs, last_day: last.key };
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
