import type { Schema } from './migrate.js';

export const LEDGER_SCHEMA: Schema = {
  name: 'ledger',
  migrations: [
    `
    CREATE TABLE runs (
      key INTEGER PRIMARY KEY AUTOINCREMENT,
      id TEXT NOT NULL UNIQUE,
      parent TEXT,
      source TEXT NOT NULL,
      bridge TEXT NOT NULL DEFAULT 'unknown',
      conversation TEXT,
      command TEXT,
      goal TEXT,
      project TEXT NOT NULL,
      repository TEXT NOT NULL,
      host TEXT,
      pid INTEGER,
      status TEXT NOT NULL DEFAULT 'running',
      started_at INTEGER NOT NULL,
      seen_at INTEGER NOT NULL,
      ended_at INTEGER,
      stop_requested INTEGER NOT NULL DEFAULT 0,
      summary TEXT
    );
    CREATE INDEX runs_by_start ON runs (started_at);
    CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
    CREATE INDEX runs_by_conversation ON runs (conversation);

    CREATE TABLE events (
      run INTEGER NOT NULL,
      seq INTEGER NOT NULL,
      data TEXT NOT NULL,
      PRIMARY KEY (run, seq)
    ) WITHOUT ROWID;

    CREATE TABLE decisions (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      run INTEGER NOT NULL,
      seq INTEGER NOT NULL,
      event INTEGER NOT NULL,
      ts INTEGER NOT NULL,
      action TEXT NOT NULL,
      latency_ms REAL NOT NULL,
      data TEXT NOT NULL,
      UNIQUE (run, seq)
    );

    CREATE TABLE receipts (
      run INTEGER NOT NULL,
      decision INTEGER NOT NULL,
      status TEXT NOT NULL,
      detail TEXT,
      PRIMARY KEY (run, decision)
    ) WITHOUT ROWID;

    CREATE TABLE usage (
      id INTEGER PRIMARY KEY,
      run INTEGER NOT NULL,
      harness TEXT NOT NULL,
      conversation TEXT NOT NULL,
      request TEXT,
      source TEXT NOT NULL,
      remainder INTEGER NOT NULL,
      ts INTEGER NOT NULL,
      model TEXT NOT NULL,
      input INTEGER NOT NULL,
      cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL,
      cache_write_1h INTEGER NOT NULL,
      output INTEGER NOT NULL,
      reasoning INTEGER NOT NULL,
      usd REAL,
      basis TEXT NOT NULL,
      UNIQUE (conversation, harness, request)
    );
    CREATE INDEX usage_by_time ON usage (ts);
    CREATE INDEX usage_by_run ON usage (run, basis);
    `,
  ],
};
