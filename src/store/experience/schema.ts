import type { Schema } from '../migrate.js';

export const EXPERIENCE_SCHEMA: Schema = {
  name: 'experience',
  migrations: [
    `CREATE TABLE experiences (
      key INTEGER PRIMARY KEY AUTOINCREMENT,
      id TEXT NOT NULL UNIQUE,
      kind TEXT NOT NULL,
      repository TEXT NOT NULL,
      folder TEXT NOT NULL,
      goal_key TEXT NOT NULL,
      origin TEXT NOT NULL,
      created_at INTEGER NOT NULL,
      uses INTEGER NOT NULL DEFAULT 0,
      used_at INTEGER,
      retired_at INTEGER,
      retired_reason TEXT,
      task TEXT,
      model TEXT,
      usd REAL,
      tree TEXT,
      goal TEXT NOT NULL,
      changed TEXT NOT NULL,
      files TEXT NOT NULL,
      trajectory TEXT NOT NULL,
      text TEXT NOT NULL,
      patch BLOB
    );
    CREATE INDEX experiences_by_goal ON experiences (repository, goal_key, folder, kind) WHERE retired_at IS NULL;
    CREATE INDEX experiences_by_time ON experiences (repository, created_at);
    CREATE VIRTUAL TABLE experience_terms USING fts5 (
      terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii
    );
    CREATE TRIGGER experience_deleted AFTER DELETE ON experiences WHEN old.retired_at IS NULL
    BEGIN DELETE FROM experience_terms WHERE rowid = old.key; END;
    CREATE TRIGGER experience_retired AFTER UPDATE OF retired_at ON experiences WHEN old.retired_at IS NULL
    BEGIN DELETE FROM experience_terms WHERE rowid = old.key; END;`,
    `CREATE INDEX experiences_by_text ON experiences (repository, substr(goal, 1, 200), folder, kind)
    WHERE retired_at IS NULL`,
  ],
};
