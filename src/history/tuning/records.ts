import type { TunedValues, Tuning } from '../../../protocol/tuning.js';
import { type Database, patiently } from '../../store/database.js';
import type { Schema } from '../../store/migrate.js';
import type { Compaction } from './replay.js';
import type { HarnessAdvice } from './types.js';

export const TUNING_SCHEMA: Schema = {
  name: 'tuning',
  migrations: [
    `
    -- What aac tune last proposed, for --tuned.
    CREATE TABLE tuning_proposals (harness TEXT PRIMARY KEY, data TEXT NOT NULL) WITHOUT ROWID;

    CREATE TABLE applied_tunings (
      harness TEXT NOT NULL,
      applied_at INTEGER NOT NULL,
      -- When it was undone, or another took its place.
      ended_at INTEGER,
      data TEXT NOT NULL
    );
    `,
  ],
};

/** Settings that aac wrote into a harness's file. */
export interface Applied {
  harness: string;
  applied_at: number;
  ended_at: number | null;
  settings: Tuning;
  /** What held before aac changed anything. */
  before: Tuning;
  compaction: Compaction;
}

export function saveProposals(db: Database, harnesses: readonly HarnessAdvice[]): void {
  const put = db.prepare('INSERT OR REPLACE INTO tuning_proposals VALUES (?, ?)');
  const remove = db.prepare('DELETE FROM tuning_proposals WHERE harness = ?');
  for (const { harness, settings, models, reason, by_hand } of harnesses) {
    if (by_hand) continue;
    patiently(db, () => (reason ? remove.run(harness) : put.run(harness, JSON.stringify({ settings, models }))));
  }
}

export function savedProposals(db: Database): Record<string, TunedValues> {
  const rows = db.prepare<[], [string, string]>('SELECT harness, data FROM tuning_proposals').raw().all();
  return Object.fromEntries(rows.map(([harness, data]) => [harness, JSON.parse(data)]));
}

/** Oldest first. */
export function appliedTunings(db: Database): Applied[] {
  // Reports and the doctor read stores that were never tuned, and add no table to them.
  if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'applied_tunings'").get() === undefined) return [];
  return db
    .prepare<[], Pick<Applied, 'harness' | 'applied_at' | 'ended_at'> & { data: string }>(
      'SELECT * FROM applied_tunings ORDER BY rowid',
    )
    .all()
    .map(({ data, ...when }) => ({ ...when, ...JSON.parse(data) }));
}

/** On top of an earlier apply, the settings add up, and what they are measured against stays the user's own. */
export function recordApply(db: Database, { harness, applied_at, ...applied }: Omit<Applied, 'ended_at'>): void {
  const record = db.transaction(() => {
    const earlier = appliedTunings(db).find((each) => each.harness === harness && each.ended_at === null);
    const settings = { ...earlier?.settings, ...applied.settings };
    const data = JSON.stringify({ ...applied, settings, before: { ...applied.before, ...earlier?.before } });
    recordUndo(db, harness, applied_at);
    db.prepare('INSERT INTO applied_tunings VALUES (?, ?, NULL, ?)').run(harness, applied_at, data);
  });
  patiently(db, record.immediate);
}

export function recordUndo(db: Database, harness: string, at: number): void {
  const end = db.prepare('UPDATE applied_tunings SET ended_at = ? WHERE harness = ? AND ended_at IS NULL');
  patiently(db, () => end.run(at, harness));
}
