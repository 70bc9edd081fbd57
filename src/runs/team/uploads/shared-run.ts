import type { Summary } from '../../../../protocol/summary.js';
import type { Database } from '../../../store/database.js';
import type { StoredRun } from '../../../store/run-queries.js';
import { attemptsOf, rungOutcomes, taskOfRun } from '../../../store/task-records/queries.js';
import type { AttemptRecord, RungOutcome, TaskRecord } from '../../../store/task-records/records.js';

/** A row of the ledger's `spend`: one model in one quarter of an hour. */
export type SpendRow = Record<'usd' | 'entries' | 'unpriced', number> & Record<string, string | number>;

export type SharedRun = Omit<StoredRun, 'key' | 'command' | 'goal' | 'project' | 'pruned'>;

export interface SharedTask {
  task: TaskRecord;
  attempts: AttemptRecord[];
  outcomes: RungOutcome[];
}

/** What the team sees of a run: figures and names, and no goal, command, path or output. */
export function sharedRun(stored: StoredRun, repository: string): SharedRun {
  const { id, parent, source, bridge, conversation, status, started_at, seen_at, ended_at } = stored;
  const summary = stored.summary && withoutContent(stored.summary);
  return { id, parent, source, bridge, conversation, repository, status, started_at, seen_at, ended_at, summary };
}

export function spendRows(db: Database, { key }: StoredRun): SpendRow[] {
  const rows = db.prepare<[number], SpendRow>('SELECT * FROM spend WHERE run = ? AND entries > 0').all(key);
  return rows.map(({ run: _, ...row }) => row as SpendRow);
}

/** The task that a run is part of, as it stands now, again with no content. */
export function sharedTask(db: Database, { id, source }: StoredRun, repository: string): SharedTask | undefined {
  const task = source === 'task' ? taskOfRun(db, id) : undefined;
  if (task === undefined) return undefined;
  return {
    task: { ...task, project: repository, repository, goal: '', branch: null },
    attempts: attemptsOf(db, task.id).map((attempt) => ({ ...attempt, evidence: [], diff: null })),
    outcomes: rungOutcomes(db, { task: task.id }).map((outcome) => ({ ...outcome, repository })),
  };
}

function withoutContent({ resume_command: _, warnings: __, stop, ...figures }: Summary): Summary {
  return { ...figures, stop: stop && { ...stop, detail: undefined } };
}
