import type { Summary } from '../../../protocol/summary.js';
import { judgeCost } from '../../controller/meter.js';
import { roundUsd } from './period.js';
import { notesOn } from './report.js';
import type { Report, ReportRow, Totals, Waste } from './types.js';

/** The report of two separate sets of runs, for the same period and grouping. */
export function addReports(a: Report, b: Report): Report {
  const [total, activity] = [addTotals(a.total, b.total), addFigures(a.activity, b.activity)];
  const [{ projected: first, ...savings }, { projected: second, ...more }] = [a.savings, b.savings];
  const rows = addRows(a.rows, b.rows);
  return {
    ...a,
    rows: a.by === 'day' ? rows.sort(byKey) : rows,
    total,
    waste: addWaste([...a.waste, ...b.waste]),
    savings: { ...addFigures(savings, more), projected: addByName([...first, ...second], ({ detail }) => detail) },
    activity,
    notes: notesOn(total, activity),
  };
}

/** Dearest first. */
export function addRows(a: readonly ReportRow[], b: readonly ReportRow[]): ReportRow[] {
  const rows = addByName([...a, ...b], ({ key }) => key, addTotals);
  return rows.sort((x, y) => (y.cost.usd ?? 0) - (x.cost.usd ?? 0) || byKey(x, y));
}

/** One row for each kind, dearest first. */
export function addWaste(rows: readonly Waste[]): Waste[] {
  const add = (a: Waste, b: Waste): Waste => {
    const { worst_run, worst_usd } = b.worst_usd > a.worst_usd ? b : a;
    return { ...addFigures(a, b), worst_run, worst_usd };
  };
  return addByName(rows, ({ kind }) => kind, add).sort(
    (x, y) => (y.usd ?? 0) - (x.usd ?? 0) || (x.kind < y.kind ? -1 : 1),
  );
}

export function addTotals<Row extends Totals>(a: Row, b: Row): Row {
  return { ...addFigures(a, b), cost: addCosts([a.cost, b.cost]) };
}

/** The sum is as uncertain as its least certain part. */
export function addCosts(costs: readonly Summary['cost'][]): Summary['cost'] {
  const usd = costs.reduce((sum, cost) => sum + (cost.usd ?? 0), 0);
  const unpriced = costs.flatMap((cost) => cost.unpriced ?? (/partial|unknown/.test(cost.basis) ? ['unknown'] : []));
  const isEstimate = costs.some(({ basis }) => basis === 'estimated');
  return judgeCost(roundUsd(usd), isEstimate, [...new Set(unpriced)].sort());
}

/** One row for each name, in the order in which the names first come. */
export function addByName<Row>(
  rows: readonly Row[],
  nameOf: (row: Row) => string,
  add: (a: Row, b: Row) => Row = addFigures,
): Row[] {
  const sums = new Map<string, Row>();
  for (const row of rows) {
    const before = sums.get(nameOf(row));
    sums.set(nameOf(row), before ? add(before, row) : row);
  }
  return [...sums.values()];
}

/** Adds numbers at any depth. Of anything else, the first that is neither absent nor false stays. */
function addFigures<Figures>(a: Figures, b: Figures): Figures {
  if (typeof a === 'number' && typeof b === 'number') return roundUsd(a + b) as Figures;
  if (a?.constructor !== Object || b?.constructor !== Object) return a || (b ?? a);
  const sums = { ...a, ...b };
  for (const name in a) sums[name] = addFigures(a[name], b[name]) as never;
  return sums;
}

function byKey(a: ReportRow, b: ReportRow): number {
  return a.key < b.key ? -1 : 1;
}
