import type { Schema } from '../migrate.js';

/** The dollars here repeat what `usage` holds for the attempts' runs: never add the two. */
export const TASKS_SCHEMA: Schema = {
  name: 'tasks',
  migrations: [
    `
    CREATE TABLE tasks (
      id TEXT PRIMARY KEY,
      batch TEXT,
      kind TEXT NOT NULL,
      project TEXT NOT NULL,
      repository TEXT NOT NULL,
      goal TEXT NOT NULL,
      ladder TEXT NOT NULL,
      status TEXT NOT NULL,
      started_at INTEGER NOT NULL,
      ended_at INTEGER,
      experience TEXT,
      branch TEXT,
      applied INTEGER NOT NULL,
      usd REAL,
      top_rung_usd REAL,
      overhead_usd REAL,
      saved_usd REAL
    );
    CREATE INDEX tasks_by_start ON tasks (started_at);
    CREATE INDEX tasks_by_repository ON tasks (repository, started_at);

    CREATE TABLE attempts (
      task TEXT NOT NULL,
      number INTEGER NOT NULL,
      run TEXT,
      kind TEXT NOT NULL,
      rung TEXT,
      agent TEXT,
      model TEXT,
      started_at INTEGER NOT NULL,
      ended_at INTEGER,
      verdict TEXT,
      cause TEXT,
      usd REAL,
      changed_files INTEGER NOT NULL,
      changed_lines INTEGER NOT NULL,
      evidence TEXT NOT NULL,
      diff TEXT,
      PRIMARY KEY (task, number)
    );
    CREATE INDEX attempts_by_run ON attempts (run);
    `,
  ],
};
