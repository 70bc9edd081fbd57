import type { Database } from '../../../store/database.js';
import { findRun } from '../../../store/run-queries.js';
import type { RunList } from '../api.js';
import { runLine } from './run-line.js';

export interface RunFilter {
  /** Text in the goal, command, project, agent or ID. */
  search: string;
  offset: number;
  limit: number;
}

/** An attempt or a resume is shown as part of its task. */
const STANDS_ALONE = `NOT (source IN ('task', 'trial') AND EXISTS (
  SELECT 1 FROM runs owner WHERE owner.id = runs.parent AND owner.source = runs.source))`;
const MATCHES = `(@search = '' OR instr(lower(concat_ws(' ', goal, command, project, bridge, id)), lower(@search)))`;
const NEWEST_FIRST = 'ORDER BY started_at DESC, key DESC';

export function runList(db: Database, filter: RunFilter): RunList {
  const select = <Value>(query: string): Value[] => db.prepare<[object], Value>(query).pluck().all(filter);
  const linesOf = (condition: string): RunList['runs'] =>
    select<string>(`SELECT id FROM runs WHERE ${STANDS_ALONE} AND ${condition}`).map((id) =>
      runLine(db, findRun(db, id)),
    );
  const mayBeLive = `(status = 'running' OR id IN (SELECT id FROM tasks WHERE status = 'running'))`;
  const [total = 0] = select<number>(`SELECT count(*) FROM runs WHERE ${STANDS_ALONE} AND ${MATCHES}`);
  return {
    live: linesOf(`${mayBeLive} ${NEWEST_FIRST}`).filter(({ status }) => status === 'running'),
    runs: linesOf(`${MATCHES} ${NEWEST_FIRST} LIMIT @limit OFFSET @offset`),
    total,
  };
}
