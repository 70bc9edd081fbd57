import type { Breaker } from '../../../controller/learned/memory.js';
import { type Database, openDatabase, patiently } from '../../../store/database.js';
import type { Schema } from '../../../store/migrate.js';
import { REMEMBERED_TASKS } from './build-memory.js';

export const POLICY_SCHEMA: Schema = {
  name: 'policies',
  migrations: [
    `
    CREATE TABLE policy_changes (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      repository TEXT NOT NULL,
      data TEXT NOT NULL
    );
    CREATE TRIGGER policy_changes_no_update BEFORE UPDATE ON policy_changes
      BEGIN SELECT RAISE(ABORT, 'the record of policy changes is append-only'); END;
    CREATE TRIGGER policy_changes_no_delete BEFORE DELETE ON policy_changes
      BEGIN SELECT RAISE(ABORT, 'the record of policy changes is append-only'); END;

    CREATE TABLE policy_tasks (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      task TEXT NOT NULL UNIQUE,
      repository TEXT NOT NULL,
      data TEXT NOT NULL
    );
    CREATE INDEX policy_tasks_by_repository ON policy_tasks (repository, id);
    `,
  ],
};

/** A shipped policy's name and version, or a module's absolute path and the digest of its text. */
export interface PolicyId {
  name: string;
  version: string;
}

export interface PolicyChange {
  kind: 'promote' | 'rollback';
  ts: number;
  from: PolicyId;
  to: PolicyId;
  /** The projection that a promotion rested on. */
  evidence?: unknown;
}

/** How a task was decided. What came of it is in the table of outcomes, under the same ID. */
export interface PolicyTask {
  task: string;
  active: PolicyId;
  ladder: readonly string[];
  breaker: Breaker | null;
  had_error: boolean;
  exploration_usd: number;
  /** The rungs that the candidate would have tried in turn; null if it failed to answer. */
  shadow?: { policy: PolicyId; rungs: string[] | null };
}

export function isSamePolicy(a: PolicyId, b: PolicyId): boolean {
  return a.name === b.name && a.version === b.version;
}

export function policyChanges(db: Database, repository: string): PolicyChange[] {
  return db
    .prepare<[string], string>('SELECT data FROM policy_changes WHERE repository = ? ORDER BY id')
    .pluck()
    .all(repository)
    .map((data) => JSON.parse(data) as PolicyChange);
}

/** The promotions that have not been rolled back, oldest first. */
export function standingPromotions(changes: readonly PolicyChange[]): PolicyChange[] {
  const standing: PolicyChange[] = [];
  for (const change of changes) {
    if (change.kind === 'promote') standing.push(change);
    else standing.pop();
  }
  return standing;
}

export function appendChange(home: string, repository: string, change: PolicyChange): void {
  write(home, 'INSERT INTO policy_changes (repository, data) VALUES (?, ?)', [repository, JSON.stringify(change)]);
}

/** The latest ones, oldest first. */
export function policyTasks(db: Database, repository: string): PolicyTask[] {
  return db
    .prepare<[string, number], string>('SELECT data FROM policy_tasks WHERE repository = ? ORDER BY id DESC LIMIT ?')
    .pluck()
    .all(repository, REMEMBERED_TASKS)
    .map((data) => JSON.parse(data) as PolicyTask)
    .reverse();
}

/** A resumed task replaces its earlier record. */
export function saveTask(home: string, repository: string, task: PolicyTask): void {
  const values = [task.task, repository, JSON.stringify(task)];
  write(home, 'INSERT OR REPLACE INTO policy_tasks (task, repository, data) VALUES (?, ?, ?)', values);
}

function write(home: string, statement: string, values: string[]): void {
  const db = openDatabase(home, POLICY_SCHEMA);
  try {
    patiently(db, () => db.prepare(statement).run(...values));
  } finally {
    db.close();
  }
}
