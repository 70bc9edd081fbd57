import { type Database, patiently } from '../database.js';
import type { TrialRecord, TryRecord } from './records.js';

export function saveTrial(db: Database, trial: TrialRecord): void {
  const put = db.prepare('INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?)');
  patiently(db, () => put.run(trial.id, trial.repository, trial.started_at, JSON.stringify(trial)));
}

/** Newest first: of one repository, or of all. */
export function listTrials(db: Database, repository?: string): TrialRecord[] {
  return recordsIn<TrialRecord>(db, 'trials', repository).sort((a, b) => b.started_at - a.started_at);
}

/** `diff` is redacted, and cut when it is long. */
export function saveTry(db: Database, record: TryRecord, diff: string | null = null): void {
  const put = db.prepare('INSERT OR REPLACE INTO trial_tries VALUES (?, ?, ?, ?, ?)');
  patiently(db, () => put.run(record.repository, record.arm, record.task, JSON.stringify(record), diff));
}

/** Oldest first: of one repository, or of all. */
export function listTries(db: Database, repository?: string): TryRecord[] {
  return recordsIn<TryRecord>(db, 'trial_tries', repository).sort((a, b) => a.started_at - b.started_at);
}

/** Those of a trial's arms on its tasks, whichever trial paid for them. */
export function triesOf(db: Database, { repository, arms, tasks }: TrialRecord): TryRecord[] {
  const [keys, commits] = [new Set(arms.map(({ key }) => key)), new Set(tasks.map(({ commit }) => commit))];
  return listTries(db, repository).filter(({ arm, task }) => keys.has(arm) && commits.has(task));
}

export function diffOfTry(db: Database, { repository, arm, task }: TryRecord): string | null {
  const query = db.prepare<string[], string | null>(
    'SELECT diff FROM trial_tries WHERE repository = ? AND arm = ? AND task = ?',
  );
  return query.pluck().get(repository, arm, task) ?? null;
}

export function forgetTry(db: Database, { repository, arm, task }: TryRecord): void {
  const drop = db.prepare('DELETE FROM trial_tries WHERE repository = ? AND arm = ? AND task = ?');
  patiently(db, () => drop.run(repository, arm, task));
}

/** Only a trial makes these tables, and a store that cannot be written may never get them. */
function recordsIn<Data>(db: Database, table: 'trials' | 'trial_tries', repository: string | undefined): Data[] {
  if (db.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(table) === undefined) return [];
  return db
    .prepare<[string | null], string>(`SELECT data FROM ${table} WHERE repository = coalesce(?, repository)`)
    .pluck()
    .all(repository ?? null)
    .map((data) => JSON.parse(data) as Data);
}
