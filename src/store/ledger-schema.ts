import type { Schema } from './migrate.js';

/** Spend is rolled up by quarter of an hour, because a day begins at one in every time zone. */
export const SLOT_MS = 900_000;

/** Each column of `spend` that is a sum, and what a row of `usage` adds to it. */
export function spendOf(row: string): Record<string, string> {
  return {
    requests: `(${row}.remainder = 0)`,
    input: `${row}.input`,
    cache_read: `${row}.cache_read`,
    cache_write: `${row}.cache_write`,
    output: `${row}.output`,
    reasoning: `${row}.reasoning`,
    usd: `coalesce(${row}.usd, 0)`,
    entries: '1',
    estimated: `(${row}.basis = 'estimated')`,
    unpriced: `(${row}.usd IS NULL)`,
    waste_usd: `coalesce(${row}.usd * ${row}.waste_share, 0)`,
  };
}

function rollUp(row: 'new' | 'old'): string {
  const columns = Object.keys(spendOf(row));
  const values = Object.values(spendOf(row)).map((value) => (row === 'new' ? value : `-${value}`));
  return `
    INSERT INTO spend (slot, run, model, waste, ${columns.join()})
    VALUES (CAST(${row}.ts / ${SLOT_MS} AS INTEGER), ${row}.run, ${row}.model, coalesce(${row}.waste, ''), ${values.join()})
    ON CONFLICT DO UPDATE SET ${columns.map((column) => `${column} = ${column} + excluded.${column}`).join()};`;
}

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
      summary TEXT,
      -- Its events, decisions and receipts are gone.
      pruned INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX runs_by_start ON runs (started_at);
    CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
    CREATE INDEX runs_by_conversation ON runs (conversation);

    -- A row is a batch of events as a JSON array, and seq is that of its first. A row for each event would halve the speed.
    CREATE TABLE events (
      run INTEGER NOT NULL,
      seq INTEGER NOT NULL,
      data TEXT NOT NULL,
      UNIQUE (run, seq)
    );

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
      waste TEXT,
      waste_share REAL,
      -- Of a remainder: the running total that it is the unexplained part of, as JSON.
      total TEXT,
      -- The request's time in the harness's own log, once that is imported.
      logged_at INTEGER,
      UNIQUE (conversation, harness, request)
    );
    CREATE INDEX usage_by_run ON usage (run, basis);
    CREATE INDEX usage_by_log ON usage (request, logged_at) WHERE logged_at IS NOT NULL;

    CREATE TABLE spend (
      slot INTEGER NOT NULL,
      run INTEGER NOT NULL,
      model TEXT NOT NULL,
      waste TEXT NOT NULL,
      requests INTEGER NOT NULL,
      input INTEGER NOT NULL,
      cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL,
      output INTEGER NOT NULL,
      reasoning INTEGER NOT NULL,
      usd REAL NOT NULL,
      entries INTEGER NOT NULL,
      estimated INTEGER NOT NULL,
      unpriced INTEGER NOT NULL,
      waste_usd REAL NOT NULL,
      PRIMARY KEY (slot, run, model, waste)
    ) WITHOUT ROWID;
    CREATE TRIGGER usage_added AFTER INSERT ON usage BEGIN ${rollUp('new')} END;
    CREATE TRIGGER usage_changed AFTER UPDATE ON usage BEGIN ${rollUp('old')} ${rollUp('new')} END;
    CREATE TRIGGER usage_removed AFTER DELETE ON usage BEGIN ${rollUp('old')} END;

    -- Each imported conversation with itself, and with any other that it shares its past with up to a time.
    CREATE TABLE histories (
      conversation TEXT NOT NULL,
      harness TEXT NOT NULL,
      other TEXT NOT NULL,
      until INTEGER NOT NULL,
      PRIMARY KEY (conversation, harness, other)
    ) WITHOUT ROWID;
    `,
  ],
};
