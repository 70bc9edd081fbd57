import type { Settings } from '../../../settings/schema.js';
import { type Database, patiently } from '../../../store/database.js';
import type { Budget } from '../budget/budget.js';
import type { OutboxEntry } from '../uploads/outbox.js';

/** Hooks start at most one background sync for a repository in this time. */
export const SYNC_WINDOW_MS = 5000;

/** What was learned longer ago than this stops nothing: the cap may have been raised. */
const BELIEVED_FOR_MS = 300_000;

export type StandingKey = Pick<OutboxEntry, 'team' | 'repository'>;

/** What a background sync is told, on its stdin: an environment can be read by other processes. */
export interface SyncOrder extends StandingKey {
  url: string;
  home: string;
  settings: Settings;
}

/** What the last sync learned. */
export interface Standing {
  spent?: Budget;
  failure?: string;
  /** When the sync after it may start. */
  nextSyncAt: number;
}

const KEY = 'team = @team AND repository = @repository';

export function readStanding(db: Database, key: StandingKey): Standing {
  const row = db
    .prepare<[object], { spent_budget: string | null; failure: string | null; next_sync_at: number }>(
      `SELECT * FROM team_standing WHERE ${KEY}`,
    )
    .get(key);
  const spent = row?.spent_budget ? (JSON.parse(row.spent_budget) as Budget) : undefined;
  return { spent, failure: row?.failure ?? undefined, nextSyncAt: row?.next_sync_at ?? 0 };
}

export function isBelieved({ nextSyncAt }: Standing, now: number): boolean {
  return now - nextSyncAt <= BELIEVED_FOR_MS;
}

export function writeStanding(db: Database, key: StandingKey, learned: Omit<Standing, 'nextSyncAt'>): void {
  const update = db.prepare(`UPDATE team_standing SET spent_budget = @spent, failure = @failure WHERE ${KEY}`);
  const spent = learned.spent ? JSON.stringify(learned.spent) : null;
  patiently(db, () => update.run({ ...key, spent, failure: learned.failure ?? null }));
}

/** True for the one caller that should start the next sync. A clock that was set back does not put it off. */
export function claimSync(db: Database, key: StandingKey, now: number): boolean {
  const claim = db.prepare(`
    INSERT INTO team_standing (team, repository, next_sync_at) VALUES (@team, @repository, @next)
    ON CONFLICT DO UPDATE SET next_sync_at = @next WHERE next_sync_at NOT BETWEEN @now AND @next + ${SYNC_WINDOW_MS}`);
  return patiently(db, () => claim.run({ ...key, now, next: now + SYNC_WINDOW_MS })).changes > 0;
}
