import { type Database, openDatabase } from '../../store/database.js';
import { EXPERIENCE_SCHEMA } from '../../store/experience/schema.js';
import type { Schema } from '../../store/migrate.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';

/** `team` is the database's name in each table, so that one team's runs never go to another. */
const TEAM_SCHEMA: Schema = {
  name: 'team',
  migrations: [
    `
    CREATE TABLE team_outbox (
      run TEXT PRIMARY KEY,
      team TEXT NOT NULL,
      repository TEXT NOT NULL,
      -- Whether the run reports its own spend. A nested one, which has no address, does not.
      reports INTEGER NOT NULL,
      uploaded_as_of INTEGER,
      done INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID;
    CREATE INDEX team_outbox_waiting ON team_outbox (team) WHERE NOT done;

    -- Experiences that came from the team or go to it. One that is listed is not fetched again, so forgetting it lasts.
    CREATE TABLE team_experiences (
      id TEXT PRIMARY KEY,
      team TEXT NOT NULL,
      done INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX team_experiences_waiting ON team_experiences (team) WHERE NOT done;

    -- What the last background sync learned, for hooks, which have no time to ask.
    CREATE TABLE team_standing (
      team TEXT NOT NULL,
      repository TEXT NOT NULL,
      next_sync_at INTEGER NOT NULL,
      spent_budget TEXT,
      failure TEXT,
      PRIMARY KEY (team, repository)
    ) WITHOUT ROWID;
    `,
  ],
};

/** Opens this machine's store for the length of one job. */
export function withLocalStore<Result>(home: string, job: (db: Database) => Result): Result {
  const db = openLocalStore(home);
  try {
    return job(db);
  } finally {
    db.close();
  }
}

export function openLocalStore(home: string): Database {
  return openDatabase(home, TASKS_SCHEMA, EXPERIENCE_SCHEMA, TEAM_SCHEMA);
}

/** The same for a job that waits for the team's database. */
export async function usingLocalStore<Result>(home: string, job: (db: Database) => Promise<Result>): Promise<Result> {
  const db = openLocalStore(home);
  try {
    return await job(db);
  } finally {
    db.close();
  }
}
