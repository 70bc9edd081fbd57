import { addByName } from '../../history/reports/add-reports.js';
import type { Database } from '../../store/database.js';
import { isIn, type RunRange } from '../../store/run-blocks.js';
import { liveRuns } from '../../store/run-queries.js';
import { sumOverRuns } from '../dashboard/queries/kept-answers.js';

export const TOKEN_KINDS = ['input', 'cache_read', 'cache_write', 'output'] as const;
const SPEND_SUMS = [...TOKEN_KINDS, 'requests', 'usd', 'unpriced', 'entries'] as const;

/** Each list is in the order in which its names were first seen. */
interface Sums {
  /** A run whose process died is still `running` here. */
  runs: { bridge: string; status: string; reason: string | null; count: number }[];
  spend: (Record<(typeof SPEND_SUMS)[number], number> & Record<'bridge' | 'model', string>)[];
  decisions: { action: string; count: number }[];
  work: Record<'applied' | 'calls' | 'ms', number>[];
  attempts: { kind: string; verdict: string; count: number }[];
}

export interface Readings extends Sums {
  /** The bridge of each run that is under way. */
  live: string[];
}

/** Decisions are counted from the runs' summaries, which are kept when the decisions themselves are pruned. */
function queriesFor(range: RunRange): Record<keyof Sums, string> {
  const isOwn = isIn('runs.key', range);
  return {
    runs: `
      SELECT bridge, status, iif(status = 'stopped', summary ->> 'stop_reason', NULL) AS reason, count(*) AS count
      FROM runs WHERE ${isOwn} GROUP BY 1, 2, 3 ORDER BY min(key)`,
    spend: `
      SELECT bridge, model, ${SPEND_SUMS.map((sum) => `total(${sum}) AS ${sum}`).join()}
      FROM spend CROSS JOIN runs ON runs.key = run WHERE ${isIn('run', range)}
      GROUP BY bridge, model ORDER BY min(run), min(slot), model`,
    decisions: `
      SELECT a.key AS action, total(a.value) AS count FROM runs, json_each(summary, '$.decisions.by_action') a
      WHERE ${isOwn} GROUP BY 1`,
    work: `
      SELECT total(summary ->> '$.decisions.applied') AS applied, total(summary ->> 'tool_calls') AS calls,
        total(summary ->> '$.overhead.total_ms') AS ms FROM runs WHERE ${isOwn}`,
    attempts: `
      SELECT kind, verdict, count(*) AS count FROM runs CROSS JOIN attempts ON task = runs.id
      WHERE ${isOwn} AND verdict IS NOT NULL GROUP BY 1, 2`,
  };
}

/** The store's totals over all time. */
export function readings(db: Database, _: object): Readings {
  const sums = sumOverRuns<Record<string, object[]>>(db, {
    question: ['metrics'],
    partOf: (range) => mapValues(queriesFor(range), (query) => db.prepare<[], object>(query).all()),
    add: (a, b) => mapValues(a, (rows, name) => addByName([...rows, ...(b[name] ?? [])], labelsOf)),
  });
  return { ...(sums as unknown as Sums), live: liveRuns(db).map(({ bridge }) => bridge) };
}

function labelsOf(row: object): string {
  return JSON.stringify(Object.values(row).filter((value) => typeof value !== 'number'));
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From, name: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value, name)]));
}
