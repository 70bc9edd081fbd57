import type { Summary } from '../../../protocol/summary.js';
import type { Database } from '../../store/database.js';
import { JOIN_SIZES } from '../../store/request-sizes.js';
import type { StoredRun } from '../../store/run-queries.js';
import { shortModel } from '../../system/text/summary-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCompact, formatCost, formatTime } from '../../system/text/units.js';
import { roundUsd } from './period.js';
import type { Totals, WasteKind } from './types.js';

/** What one request cost. */
export interface RequestCost {
  ts: number;
  model: string;
  /** `total` is what a harness's own sum holds beyond the requests that it listed. */
  kind: 'request' | 'subagent' | 'total';
  tokens: Totals['tokens'];
  cost: Pick<Summary['cost'], 'usd' | 'basis'>;
  waste: WasteKind | null;
}

type Row = Omit<RequestCost, 'tokens' | 'cost'> & RequestCost['tokens'] & RequestCost['cost'];

const COLUMNS: Column<RequestCost>[] = [
  { title: 'TIME', cell: ({ ts }) => formatTime(ts).slice(5, 16) },
  { title: 'MODEL', cell: ({ model }) => shortModel(model) },
  { title: 'CACHED', align: 'right', cell: ({ tokens }) => formatCompact(tokens.cache_read) },
  { title: 'NEW', align: 'right', cell: ({ tokens }) => formatCompact(tokens.input + tokens.cache_write) },
  { title: 'OUTPUT', align: 'right', cell: ({ tokens }) => formatCompact(tokens.output) },
  { title: 'COST', align: 'right', cell: ({ cost }) => formatCost(cost) },
  { title: 'NOTE', cell: noteOn },
];

/** Oldest first. They add up to the run's cost. */
export function requestsOf(db: Database, { key }: StoredRun): RequestCost[] {
  return db
    .prepare<[number], Row>(`
      SELECT ts, model, iif(remainder, 'total', iif(agent != '', 'subagent', 'request')) AS kind, waste, usd, basis,
        input, cache_read, cache_write, output, reasoning
      FROM usage ${JOIN_SIZES}
      WHERE run = ? AND (NOT remainder OR input + cache_read + cache_write + output > 0 OR abs(usd) > 1e-10)
      ORDER BY ts, id`)
    .all(key)
    .map(({ ts, model, kind, waste, usd, basis, ...tokens }) => {
      return { ts, model, kind, tokens, cost: { usd: usd === null ? null : roundUsd(usd), basis }, waste };
    });
}

export function requestsTable(requests: readonly RequestCost[]): string {
  return formatTable(COLUMNS, requests);
}

function noteOn({ kind, waste }: RequestCost): string {
  const whose = { request: '', subagent: 'sub-agent', total: 'rest of a total' }[kind];
  return [whose, waste?.replace('_', ' ')].filter(Boolean).join(', ');
}
