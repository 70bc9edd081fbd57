import { type Database, openInMemory } from '../../store/database.js';
import { spendOf } from '../../store/ledger-schema.js';
import type { Schema } from '../../store/migrate.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { writeTask } from '../../store/task-records/write.js';
import { type TeamDatabase, teamDatabase } from './database/connection.js';
import type { TeamPlace } from './place.js';
import type { SharedRun, SharedTask, SpendRow } from './uploads/shared-run.js';

const PAGE = 500;
const SPEND_COLUMNS = ['slot', 'model', 'waste', ...Object.keys(spendOf(''))];

/** In milliseconds since 1970. Whatever overlaps it is read whole. */
export interface Span {
  since?: number;
  until?: number;
}

/** The team's runs, spend and tasks in the shape of the local store, in memory, so that the same queries read both. */
export async function openTeamLedger(place: TeamPlace, span: Span, ...schemas: Schema[]): Promise<Database> {
  const team = teamDatabase(place);
  const db = openInMemory(TASKS_SCHEMA, ...schemas);
  const insertRun = db.prepare(`
    INSERT INTO runs (id, parent, source, bridge, conversation, project, repository, status, started_at, seen_at, ended_at, summary)
    VALUES (@id, @parent, @source, @bridge, @conversation, @repository, @repository, @status, @started_at, @seen_at, @ended_at, @summary)`);
  const insertSpend = db.prepare(
    `INSERT INTO spend (run, ${SPEND_COLUMNS.join()}) VALUES (?, ${SPEND_COLUMNS.map(() => '?').join()})`,
  );
  for await (const page of pagesOf<{ run: SharedRun; spend: SpendRow[] }>(team, 'runs', span)) {
    for (const { run, spend } of page) {
      const key = insertRun.run({ ...run, summary: run.summary && JSON.stringify(run.summary) }).lastInsertRowid;
      // An older aac may not have had every column.
      for (const row of spend) insertSpend.run(key, ...SPEND_COLUMNS.map((column) => row[column] ?? 0));
    }
  }
  for await (const page of pagesOf<SharedTask>(team, 'tasks', span)) {
    for (const { task, attempts } of page) writeTask(db, task, attempts);
  }
  return db;
}

async function* pagesOf<Row>(team: TeamDatabase, table: 'runs' | 'tasks', span: Span): AsyncGenerator<Row[]> {
  const query = `SELECT * FROM aac.${table} WHERE id > $1 AND seen_at >= $2 AND started_at < $3 ORDER BY id LIMIT ${PAGE}`;
  const bounds = [span.since ?? 0, span.until ?? Number.MAX_SAFE_INTEGER].map((ms) =>
    Math.max(0, Math.min(Math.floor(ms), Number.MAX_SAFE_INTEGER)),
  );
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: (Row & { id: string })[] = await team.query(query, [after, ...bounds]);
    yield page;
    after = page[PAGE - 1]?.id;
  }
}
