import { type Column, formatTable } from '../../../system/text/table.js';
import { formatUsd } from '../../../system/text/units.js';
import { type Budget, formatReset, PERIOD_NAMES } from './budget.js';

const COLUMNS: Column<Budget>[] = [
  { title: 'FOR', cell: ({ repository }) => repository || 'the team' },
  { title: 'PERIOD', cell: ({ period }) => PERIOD_NAMES[period] },
  { title: 'CAP', align: 'right', cell: ({ cap }) => formatUsd(cap) },
  { title: 'SPENT', align: 'right', cell: ({ spent }) => formatUsd(spent) },
  { title: 'LEASED', align: 'right', cell: ({ leased }) => formatUsd(leased) },
  { title: 'RESETS', cell: ({ resets_at }) => formatReset(resets_at) },
];

export function budgetTable(budgets: readonly Budget[]): string {
  return budgets.length > 0 ? formatTable(COLUMNS, budgets) : 'No caps. Set one with `aac team budget --daily USD`.';
}

export function budgetJson({ repository, period, cap, spent, leased, resets_at }: Budget): object {
  return {
    repository: repository || null,
    period: PERIOD_NAMES[period],
    cap_usd: cap,
    spent_usd: spent,
    leased_usd: leased,
    resets_at,
  };
}
