import { existsSync, statSync } from 'node:fs';
import { type Database, patiently } from '../database.js';
import { listRuns, type StoredRun } from '../run-queries.js';

/** A session that hooks feed has no process to watch. After this much silence it is taken to be over. */
const ABANDONED_MS = 86_400_000;

export interface Retention {
  /** Milliseconds. */
  max_age?: number;
  /** Bytes. */
  max_size?: number;
}

export interface Pruned {
  runs: number;
  bytes_before: number;
  bytes_after: number;
  /** What is kept for good, with the runs under way, is more than `max_size`. */
  over_size: boolean;
}

/**
 * Deletes the detail of old runs: events, decisions, receipts, and their attempts' diffs and evidence. Summaries and
 * spend stay, and with them totals, waste, resume baselines and the knowledge of what was imported.
 */
export function prune(db: Database, { max_age = Infinity, max_size = Infinity }: Retention, now: number): Pruned {
  const result = { runs: 0, bytes_before: bytesOnDisk(db) };
  const removeDetail = detailRemover(db);
  for (const run of prunableRuns(db, now)) {
    if (now - run.seen_at <= max_age && bytesInUse(db) <= max_size) break;
    patiently(db, () => removeDetail(run));
    result.runs += 1;
  }
  if (result.runs > 0 || pages(db, 'freelist_count') > pages(db, 'page_count') / 10) {
    patiently(db, () => db.exec('VACUUM'));
  }
  db.pragma('wal_checkpoint(TRUNCATE)');
  return { ...result, bytes_after: bytesOnDisk(db), over_size: bytesInUse(db) > max_size };
}

/** Oldest first. A pruned session that was taken up again has detail once more. */
function prunableRuns(db: Database, now: number): StoredRun[] {
  const hasEvents = db.prepare('SELECT 1 FROM events WHERE run = ? LIMIT 1');
  return listRuns(db, -1)
    .filter((run) => hasEvents.get(run.key) !== undefined)
    .filter((run) => run.status !== 'running' || now - run.seen_at > ABANDONED_MS)
    .sort((a, b) => a.seen_at - b.seen_at);
}

function detailRemover(db: Database): (run: StoredRun) => void {
  const statements = [
    'DELETE FROM events WHERE run = @key',
    'DELETE FROM decisions WHERE run = @key',
    'DELETE FROM receipts WHERE run = @key',
    "UPDATE attempts SET diff = NULL, evidence = '[]' WHERE run = @id OR (run IS NULL AND task = @id)",
    'UPDATE runs SET pruned = 1 WHERE key = @key',
  ].map((statement) => db.prepare(statement));
  return db.transaction(({ key, id }: StoredRun) => {
    for (const statement of statements) statement.run({ key, id });
  }).immediate;
}

function bytesInUse(db: Database): number {
  return (pages(db, 'page_count') - pages(db, 'freelist_count')) * pages(db, 'page_size');
}

function pages(db: Database, pragma: string): number {
  return db.pragma(pragma, { simple: true }) as number;
}

function bytesOnDisk(db: Database): number {
  const files = db.memory ? [] : [db.name, `${db.name}-wal`].filter((path) => existsSync(path));
  return files.reduce((sum, path) => sum + statSync(path).size, 0);
}
