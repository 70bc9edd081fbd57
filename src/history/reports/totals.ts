import { judgeCost } from '../../controller/meter.js';
import type { Database } from '../../store/database.js';
import { SLOT_MS } from '../../store/ledger-schema.js';
import { formatTime } from '../../system/text/units.js';
import { roundUsd, type Scope, spendIn } from './period.js';
import { BLOCK_MS, blockFinder } from './plan-blocks.js';
import type { Grouping, ReportRow, Totals } from './types.js';
import { WASTED } from './waste.js';

type Sums = Totals['tokens'] &
  Pick<Totals, 'runs' | 'requests' | 'waste_usd'> & { usd: number; estimated: number; unpriced: string };

type Details = Pick<ReportRow, 'date' | 'project' | 'agent' | 'ends_at'> & { label?: string | null };

/** In SQL, what the rows of a grouping differ by, and what else they show. */
const SHAPES: Record<Grouping, { key: string; isTime?: true; details?: string; alsoBy?: string }> = {
  day: { key: 'substr(local_time(slot), 1, 10)', isTime: true },
  week: { key: "date(local_time(slot), '-6 days', 'weekday 1')", isTime: true },
  month: { key: 'substr(local_time(slot), 1, 7)', isTime: true },
  block: {
    key: `substr(local_time(block_start(bridge, slot) / ${SLOT_MS}), 1, 16)`,
    isTime: true,
    details: `bridge AS agent, block_start(bridge, slot) + ${BLOCK_MS} AS ends_at`,
    alsoBy: 'agent',
  },
  project: { key: 'runs.project' },
  model: { key: 'model' },
  agent: { key: 'runs.bridge' },
  run: {
    key: 'runs.id',
    details: 'coalesce(runs.goal, runs.command) AS label, substr(local_time(min(slot)), 1, 10) AS date, runs.project',
  },
};

const SUMS = `count(DISTINCT run) AS runs, total(requests) AS requests, total(input) AS input,
  total(cache_read) AS cache_read, total(cache_write) AS cache_write, total(output) AS output,
  total(reasoning) AS reasoning, total(usd) AS usd, total(estimated) AS estimated, total(${WASTED.usd}) AS waste_usd,
  json_group_array(DISTINCT model) FILTER (WHERE unpriced > 0) AS unpriced`;

/** Times are local and oldest first; all else is dearest first. */
export function totalsBy(db: Database, by: Grouping, scope: Scope = {}): ReportRow[] {
  const { key, isTime, details = 'NULL AS label', alsoBy } = SHAPES[by];
  db.function('local_time', (slot: number) => formatTime(slot * SLOT_MS));
  if (by === 'block') db.function('block_start', blockFinder(db));
  const groups = alsoBy ? `name, ${alsoBy}` : 'name';
  const models = by === 'run' ? mainModels(db, scope) : undefined;
  return db
    .prepare<[], Sums & Details & { name: string }>(`
      SELECT ${key} AS name, ${details}, ${SUMS}
      FROM ${spendIn(scope)} CROSS JOIN runs ON runs.key = run
      GROUP BY ${groups} ORDER BY ${isTime ? '' : 'total(usd) DESC, '}${groups}`)
    .all()
    .map(({ name, label, date, project, agent, ends_at, ...sums }) => {
      const about = { label: label ?? undefined, date, model: models?.get(name), project, agent, ends_at };
      return { key: name, ...about, ...toTotals(sums) };
    });
}

/** By each run's ID, the model that it spent most on. */
function mainModels(db: Database, scope: Scope): Map<string, string> {
  const dearestLast = db.prepare<[], [string, string]>(`
    SELECT runs.id, model FROM ${spendIn(scope)} CROSS JOIN runs ON runs.key = run
    GROUP BY run, model ORDER BY total(usd), total(input + cache_read + cache_write + output)`);
  return new Map(dearestLast.raw().all());
}

export function totalOf(db: Database, scope: Scope = {}): Totals {
  return toTotals(db.prepare(`SELECT ${SUMS} FROM ${spendIn(scope)}`).get() as Sums);
}

function toTotals({ runs, requests, usd, estimated, unpriced, waste_usd, ...tokens }: Sums): Totals {
  const cost = judgeCost(roundUsd(usd), estimated > 0, (JSON.parse(unpriced) as string[]).sort());
  return { runs, requests, tokens, cost, waste_usd: roundUsd(waste_usd) };
}
