import { judgeCost } from '../../../controller/meter.js';
import { roundUsd, spendIn } from '../../../history/reports/period.js';
import type { Period, WasteKind } from '../../../history/reports/types.js';
import { WASTED } from '../../../history/reports/waste.js';
import type { Database } from '../../../store/database.js';
import { isIn, type RunRange } from '../../../store/run-blocks.js';
import { wholeOf } from '../../../store/run-family.js';
import { findRun, liveRuns } from '../../../store/run-queries.js';
import type { Cost, RunLine, RunList, RunOrder } from '../api.js';
import { sumOverRuns } from './kept-answers.js';
import { runLine } from './run-line.js';
import { matching, searchEntry } from './search.js';

/** Runs that spent something in this period, and in these ways. */
export interface SpendFilter extends Period {
  model?: string;
  project?: string;
  agent?: string;
  waste?: WasteKind;
}

interface Question {
  filter: SpendFilter;
  search: string;
  sort: RunOrder;
  offset: number;
  limit: number;
}

interface Listed {
  id: string;
  key: number;
  started_at: number;
  /** What it spent that the filter asks for. */
  share: Cost;
}

/** An attempt or a resume is shown as part of its task. */
const STANDS_ALONE = `NOT (source IN ('task', 'trial') AND EXISTS (
  SELECT 1 FROM runs owner WHERE owner.id = runs.parent AND owner.source = runs.source))`;

const newestFirst = (a: Listed, b: Listed): number => b.started_at - a.started_at || b.key - a.key;
const ORDERS: Record<RunOrder, typeof newestFirst> = {
  newest: newestFirst,
  cost: (a, b) => (b.share.usd ?? 0) - (a.share.usd ?? 0) || newestFirst(a, b),
};

export function runList(db: Database, { filter, search, sort, offset, limit }: Question): RunList {
  const lineOf = (id: string): RunLine => runLine(db, findRun(db, id));
  const live = [...new Set(liveRuns(db).map((run) => wholeOf(db, run).id))]
    .map(lineOf)
    .filter(({ status }) => status === 'running')
    .sort((a, b) => b.started_at - a.started_at);
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  if (!isFiltered && search === '' && sort === 'newest') {
    const runs = idsOf(db, `true ORDER BY started_at DESC, key DESC LIMIT ${limit} OFFSET ${offset}`).map(lineOf);
    return { live, runs, total: countRuns(db) };
  }

  const all = sumOverRuns<Listed[]>(db, {
    question: ['list', filter, sort],
    partOf: (runs) => listedIn(db, runs, filter, isFiltered).sort(ORDERS[sort]),
    add: (a, b) => a.concat(b).sort(ORDERS[sort]),
  });
  const found = search === '' ? undefined : searchRuns(db, search, live);
  const listed = found ? all.filter(({ id }) => found.has(id)) : all;
  const page = listed.slice(offset, offset + limit);
  const runs = page.map(({ id, share }) => ({ ...lineOf(id), share: isFiltered ? share : undefined }));
  return { live, runs, total: listed.length };
}

function countRuns(db: Database): number {
  const partOf = (runs: RunRange): number => idsOf(db, isIn('key', runs)).length;
  return sumOverRuns(db, { question: ['count'], partOf, add: (a, b) => a + b });
}

function searchRuns(db: Database, search: string, live: readonly RunLine[]): Set<string> {
  const entries = sumOverRuns(db, {
    question: ['search'],
    partOf: (runs) => idsOf(db, isIn('key', runs)).map((id) => searchEntry(db, id)),
    add: (a, b) => a.concat(b),
  });
  return matching(entries, search, live);
}

function idsOf(db: Database, condition: string): string[] {
  return db.prepare<[], string>(`SELECT id FROM runs WHERE ${STANDS_ALONE} AND ${condition}`).pluck().all();
}

/** A run counts by when it spent, so one that began on an earlier day is among a day's runs too. */
function listedIn(db: Database, range: RunRange, filter: SpendFilter, isFiltered: boolean): Listed[] {
  const { model = null, project = null, agent = null, waste = null } = filter;
  type Row = Omit<Listed, 'share'> & { usd: number; estimated: number; unpriced: string };
  return db
    .prepare<[object], Row>(`
      WITH RECURSIVE family (whole, member, member_id, project, agent) AS (
        SELECT key, key, id, project, bridge FROM runs WHERE ${isIn('key', range)} AND ${STANDS_ALONE}
        UNION SELECT whole, key, id, runs.project, bridge FROM family CROSS JOIN runs ON parent = member_id
          WHERE source IN ('task', 'trial') AND source = (SELECT source FROM runs WHERE key = whole)
      )
      SELECT id, key, started_at, total(${waste ? WASTED.usd : 'usd'}) AS usd, total(estimated) AS estimated,
        json_group_array(DISTINCT model) FILTER (WHERE unpriced > 0) AS unpriced
      FROM family CROSS JOIN runs ON key = whole ${isFiltered ? 'CROSS' : 'LEFT'} JOIN ${spendIn(filter)} ON run = member
      WHERE (@model IS NULL OR model = @model) AND (@project IS NULL OR family.project = @project)
        AND (@agent IS NULL OR agent = @agent) AND (@waste IS NULL OR ${WASTED.kind} = @waste)
      GROUP BY whole`)
    .all({ model, project, agent, waste })
    .map(({ usd, estimated, unpriced, ...run }) => {
      const share = judgeCost(roundUsd(usd), estimated > 0 || waste !== null, JSON.parse(unpriced) as string[]);
      return { ...run, share };
    });
}
