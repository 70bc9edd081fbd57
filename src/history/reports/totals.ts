import { judgeCost } from '../../controller/meter.js';
import type { Database } from '../../store/database.js';
import { SLOT_MS } from '../../store/ledger-schema.js';
import { formatTime } from '../../system/text/units.js';
import { roundUsd, type Scope, spendIn } from './period.js';
import type { Grouping, ReportRow, Totals } from './types.js';
import { WASTED } from './waste.js';

type Sums = Totals['tokens'] &
  Pick<Totals, 'runs' | 'requests' | 'waste_usd'> & { usd: number; estimated: number; unpriced: string };

const KEYS: Record<Grouping, string> = {
  day: 'local_day(slot)',
  project: 'runs.project',
  model: 'model',
  agent: 'runs.bridge',
  run: 'runs.id',
};

const SUMS = `count(DISTINCT run) AS runs, total(requests) AS requests, total(input) AS input,
  total(cache_read) AS cache_read, total(cache_write) AS cache_write, total(output) AS output,
  total(reasoning) AS reasoning, total(usd) AS usd, total(estimated) AS estimated, total(${WASTED.usd}) AS waste_usd,
  json_group_array(DISTINCT model) FILTER (WHERE unpriced > 0) AS unpriced`;

/** Days are local and oldest first; all else is dearest first. */
export function totalsBy(db: Database, by: Grouping, scope: Scope = {}): ReportRow[] {
  if (by === 'day') db.function('local_day', (slot: number) => formatTime(slot * SLOT_MS).slice(0, 10));
  return db
    .prepare<[], Sums & { name: string; label: string | null }>(`
      SELECT ${KEYS[by]} AS name, ${by === 'run' ? 'coalesce(runs.goal, runs.command)' : 'NULL'} AS label, ${SUMS}
      FROM ${spendIn(scope)} CROSS JOIN runs ON runs.key = run
      GROUP BY name ORDER BY ${by === 'day' ? '' : 'total(usd) DESC, '}name`)
    .all()
    .map(({ name, label, ...sums }) => ({ key: name, label: label ?? undefined, ...toTotals(sums) }));
}

export function totalOf(db: Database, scope: Scope = {}): Totals {
  return toTotals(db.prepare(`SELECT ${SUMS} FROM ${spendIn(scope)}`).get() as Sums);
}

function toTotals({ runs, requests, usd, estimated, unpriced, waste_usd, ...tokens }: Sums): Totals {
  const cost = judgeCost(roundUsd(usd), estimated > 0, (JSON.parse(unpriced) as string[]).sort());
  return { runs, requests, tokens, cost, waste_usd: roundUsd(waste_usd) };
}
