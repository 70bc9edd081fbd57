import { hostname } from 'node:os';
import type { Summary } from '../../protocol/summary.js';
import { type Tokens, toTokens } from '../../protocol/tokens.js';
import type { ModelSpend, OtherSpend } from '../controller/log.js';
import type { Charge, Settlement } from '../controller/meter.js';
import type { Receipt } from '../controller/receipts.js';
import { repositoryOf } from '../system/repository.js';
import { type Database, openDatabase, patiently } from './database.js';
import { rowInserter } from './insert-rows.js';
import { SLOT_MS } from './ledger-schema.js';
import { createSizeWriter } from './request-sizes.js';
import { createUsageWriter } from './usage-writer.js';

export type RunSource = 'proxy' | 'pipe' | 'socket' | 'library' | 'task' | 'trial' | 'hook' | 'mcp' | 'http' | 'import';

export interface RunIdentity {
  id: string;
  parent?: string;
  source: RunSource;
  /** Redacted. */
  command?: string;
  cwd: string;
  /** The process that holds the run open, if one does. */
  pid?: number;
  startedAt: number;
}

/** A row of `events`: the place of its first event, and a JSON array. */
export type EventRow = [seq: number, data: string];
export type DecisionRow = [seq: number, event: number, ts: number, action: string, latencyMs: number, data: string];

/** What a run has to add since its last batch. Text is far cheaper than objects to send to a thread. */
export interface LedgerWrite {
  run: RunIdentity;
  events: EventRow[];
  decisions: DecisionRow[];
  receipts: Receipt[];
  spend: (Charge | Settlement)[];
  goal?: string;
  summary: Summary;
  isLast: boolean;
  now: number;
}

export interface Poll {
  run: string;
  /** Asks for the other runs' spend since then. */
  dayStart?: number;
  nested: boolean;
  /** The conversations that the run meters itself. A nested run whose stream passes through it reports them too. */
  metered?: { harness: string; conversations: string[] };
}

export interface Ledger {
  write(batch: LedgerWrite): void;
  baseline(query: { run: string; harness: string; conversation: string }): ModelSpend[];
  poll(poll: Poll): { stopRequested: boolean; others: OtherSpend };
  close(): void;
}

const NOT_THIS_RUN = 'run IS NOT (SELECT key FROM runs WHERE id = @run)';

/** All that a live run needs of the store. It is synchronous, so a proxy keeps it on a worker thread. */
export function openLedger(home: string): Ledger {
  const db = openDatabase(home);
  // A writer touches few pages twice, and the default cache would be a tenth of aac's memory.
  db.pragma('cache_size = -2000');
  const write = db.transaction(batchWriter(db));
  const stopRequested = db.prepare('SELECT stop_requested FROM runs WHERE id = ?').pluck();
  const earlier = db.prepare<[object], Tokens & { model: string; usd: number }>(`
    SELECT model, total(input) AS input, total(cache_read) AS cache_read, total(cache_write) AS cache_write,
      total(cache_write_1h) AS cache_write_1h, total(output) AS output, total(reasoning) AS reasoning, total(usd) AS usd
    FROM usage WHERE conversation = @conversation AND harness = @harness AND ${NOT_THIS_RUN} GROUP BY model`);
  const daily = db
    .prepare<[object], number>(`SELECT total(usd) FROM spend WHERE slot >= @dayStart / ${SLOT_MS} AND ${NOT_THIS_RUN}`)
    .pluck();
  const nested = db.prepare<[object], { usd: number; tokens: number; shared_today: number }>(`
    WITH RECURSIVE family (id, key) AS (
      SELECT id, key FROM runs WHERE parent = @run UNION SELECT runs.id, runs.key FROM runs JOIN family ON runs.parent = family.id
    )
    SELECT total(usd * (NOT shared)) AS usd, total((input + cache_read + cache_write + output) * (NOT shared)) AS tokens,
      total(usd * shared * (ts >= @dayStart)) AS shared_today
    FROM (
      SELECT *, harness = @harness AND conversation IN (SELECT value FROM json_each(@conversations)) AS shared
      FROM usage WHERE run IN (SELECT key FROM family)
    )`);

  return {
    write: (batch) => patiently(db, () => write.immediate(batch)),
    baseline: (query) => earlier.all(query).map((row) => ({ model: row.model, usd: row.usd, tokens: toTokens(row) })),
    poll({ run, dayStart, nested: wantsNested, metered }) {
      const own = { harness: metered?.harness ?? '', conversations: JSON.stringify(metered?.conversations ?? []) };
      const family =
        wantsNested || dayStart !== undefined ? nested.get({ run, dayStart: dayStart ?? 0, ...own }) : undefined;
      const daily_usd =
        dayStart === undefined ? 0 : Math.max(0, (daily.get({ run, dayStart }) ?? 0) - (family?.shared_today ?? 0));
      return {
        stopRequested: stopRequested.get(run) === 1,
        others: {
          day_start: dayStart ?? 0,
          daily_usd,
          nested_usd: family?.usd ?? 0,
          nested_tokens: family?.tokens ?? 0,
        },
      };
    },
    close: () => void db.close(),
  };
}

function batchWriter(db: Database): (batch: LedgerWrite) => void {
  const findRun = db.prepare<[string], number>('SELECT key FROM runs WHERE id = ?').pluck();
  const addRun = runAdder(db);
  const updateRun = db.prepare(`
    UPDATE runs SET bridge = ?, conversation = ?, goal = coalesce(goal, ?), status = ?, seen_at = ?, ended_at = ?, summary = ?
    WHERE key = ?`);
  const insertEvents = db.prepare('INSERT OR REPLACE INTO events VALUES (?, ?, ?)');
  const insertDecisions = rowInserter(
    db,
    (values) => `INSERT OR REPLACE INTO decisions (run, seq, event, ts, action, latency_ms, data) VALUES ${values}`,
  );
  const insertReceipt = db.prepare('INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?)');
  const usage = createUsageWriter(db);
  const writeSizes = createSizeWriter(db);

  return ({ run, events, decisions, receipts, spend, goal, summary, isLast, now }) => {
    const key = findRun.get(run.id) ?? addRun(run);
    for (const row of events) insertEvents.run(key, ...row);
    insertDecisions(decisions.map((row) => [key, ...row]));
    for (const receipt of receipts) insertReceipt.run(key, receipt.seq, receipt.status, receipt.detail ?? null);
    usage.write({ key, id: run.id, harness: summary.bridge, source: run.source }, spend);
    writeSizes(
      summary.bridge,
      spend.filter((item) => 'tokens' in item),
      run.id,
    );
    const [status, endedAt] = isLast ? [summary.status, now] : ['running', null];
    updateRun.run(
      summary.bridge,
      summary.conversation,
      goal ?? null,
      status,
      now,
      endedAt,
      JSON.stringify(summary),
      key,
    );
  };
}

/** Adds a run, and gives its key. */
export function runAdder(db: Database): (run: RunIdentity) => number {
  const insert = db.prepare(`
    INSERT INTO runs (id, parent, source, command, project, repository, host, pid, started_at, seen_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`);
  return ({ id, parent, source, command, cwd, pid, startedAt }) => {
    const { project, identity } = repositoryOf(cwd);
    const place = [project, identity, hostname(), pid ?? null];
    return Number(insert.run(id, parent ?? null, source, command ?? null, place, startedAt, startedAt).lastInsertRowid);
  };
}
