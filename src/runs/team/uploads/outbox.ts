import { type Database, patiently } from '../../../store/database.js';

export interface OutboxEntry {
  run: string;
  /** The name of the team's database. */
  team: string;
  /** As the team knows it. */
  repository: string;
}

export interface WaitingEntry extends OutboxEntry {
  /** The `seen_at` of the run when it was last uploaded. */
  uploaded_as_of: number | null;
}

/** The runs nested in `@run` that leave the reporting to it. */
const NESTED = `
  WITH RECURSIVE nested (id, key) AS (
    SELECT @run, NULL UNION SELECT runs.id, runs.key FROM runs JOIN nested ON runs.parent = nested.id
    WHERE NOT EXISTS (SELECT 1 FROM team_outbox WHERE run = runs.id AND reports)
  )`;

/** A run is queued as it starts, so that one whose process is killed is uploaded too. */
export function enqueue(db: Database, entry: OutboxEntry): void {
  const insert = db.prepare(`
    INSERT INTO team_outbox (run, team, repository, reports) VALUES (@run, @team, @repository, 1)
    ON CONFLICT DO UPDATE SET reports = 1, done = 0`);
  patiently(db, () => insert.run(entry));
}

/** Nested runs go to the team, and count for the project, of the run that started them. */
export function enqueueNested(db: Database, { run, team, repository }: OutboxEntry): void {
  const insert = db.prepare(`${NESTED}
    INSERT OR IGNORE INTO team_outbox (run, team, repository, reports)
    SELECT id, @team, @repository, 0 FROM nested WHERE key IS NOT NULL`);
  patiently(db, () => insert.run({ run, team, repository }));
}

export function nestedSpend(db: Database, run: string): Record<string, number> {
  const query = `${NESTED} SELECT nested.id, total(usd) FROM nested JOIN usage ON usage.run = nested.key GROUP BY nested.id`;
  return Object.fromEntries(db.prepare<[object], [string, number]>(query).raw().all({ run }));
}

/** For every team, the latest first. */
export function waiting(db: Database): WaitingEntry[] {
  return db
    .prepare<[], WaitingEntry>(`
      SELECT run, team, o.repository, uploaded_as_of FROM team_outbox o CROSS JOIN runs ON runs.id = o.run
      WHERE NOT done ORDER BY runs.seen_at DESC`)
    .all();
}

/** A run that has gone on since `asOf` stays in the queue. */
export function markUploaded(db: Database, run: string, asOf: number, isDone: boolean): void {
  const update = db.prepare(`
    UPDATE team_outbox SET uploaded_as_of = @asOf, done = @done AND (SELECT seen_at FROM runs WHERE id = @run) IS @asOf
    WHERE run = @run`);
  patiently(db, () => update.run({ run, asOf, done: Number(isDone) }));
}

/** For when the team's database has moved, or its address was mistyped. */
export function readdress(db: Database, team: string): void {
  for (const table of ['team_outbox', 'team_experiences'])
    patiently(db, () => db.prepare(`UPDATE ${table} SET team = ? WHERE NOT done`).run(team));
}
