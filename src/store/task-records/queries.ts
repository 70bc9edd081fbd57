import type { Database } from '../database.js';
import type { AttemptRecord, ProofKind, RungOutcome, TaskRecord } from './records.js';

export interface TaskFilter {
  task?: string;
  repository?: string;
  /** By the task's start, in milliseconds since 1970; `until` is not included. */
  since?: number;
  until?: number;
}

type TaskRow = Omit<TaskRecord, 'ladder' | 'applied'> & { ladder: string; applied: number };

const CONDITIONS: Record<keyof TaskFilter, string> = {
  task: 'tasks.id = @task',
  repository: 'tasks.repository = @repository',
  since: 'tasks.started_at >= @since',
  until: 'tasks.started_at < @until',
};

const PROOF_OF_ATTEMPT = `(SELECT value -> '$.proof' FROM json_each(evidence) WHERE value ->> '$.verifier' = 'proof')`;

/** Oldest first. */
export function listTasks(db: Database, filter: TaskFilter = {}): TaskRecord[] {
  return db
    .prepare<[object], TaskRow>(`SELECT * FROM tasks WHERE ${where(filter)} ORDER BY started_at, rowid`)
    .all(filter)
    .map((row) => ({ ...row, ladder: JSON.parse(row.ladder) as string[], applied: row.applied === 1 }));
}

/** The task that a run belongs to: as its first run, a resumed one, or an attempt. */
export function taskOfRun(db: Database, run: string): TaskRecord | undefined {
  const task = db
    .prepare<[object], string>(`
      SELECT id FROM tasks WHERE id = @run
      UNION ALL SELECT task FROM attempts WHERE run = @run
      UNION ALL SELECT parent FROM runs WHERE id = @run AND source = 'task' AND parent IS NOT NULL`)
    .pluck()
    .get({ run });
  return task === undefined ? undefined : listTasks(db, { task })[0];
}

export function attemptsOf(db: Database, task: string): AttemptRecord[] {
  return db
    .prepare<[string], Omit<AttemptRecord, 'evidence'> & { evidence: string }>(
      'SELECT * FROM attempts WHERE task = ? ORDER BY number',
    )
    .all(task)
    .map((row) => ({ ...row, evidence: JSON.parse(row.evidence) as AttemptRecord['evidence'] }));
}

/** Whether the run is an attempt whose agent ended well, and whose work then failed. */
export function hasFailedCheck(db: Database, { id, status }: { id: string; status: string }): boolean {
  return (
    status === 'completed' &&
    db.prepare("SELECT 1 FROM attempts WHERE run = ? AND verdict = 'FAIL'").get(id) !== undefined
  );
}

/** What proves the best of a task's passing attempts. Absent when none passed, and where proof was not looked for. */
export function proofOf(db: Database, task: string): ProofKind[] | undefined {
  const kinds = db
    .prepare<[string], string | null>(`
      SELECT ${PROOF_OF_ATTEMPT} AS proof FROM attempts WHERE task = ? AND verdict = 'PASS' ORDER BY length(proof) DESC`)
    .pluck()
    .get(task);
  return kinds ? (JSON.parse(kinds) as ProofKind[]) : undefined;
}

/**
 * One row for each task and rung that a verifier has settled, in the order in which they ran. A rung whose last word
 * is INCONCLUSIVE, as after a provider's error, has none. Neither has an unproven pass, or a question.
 */
export function rungOutcomes(db: Database, filter: TaskFilter = {}): RungOutcome[] {
  return db
    .prepare<[object], Omit<RungOutcome, 'verified'> & { verified: number }>(`
      SELECT task, repository, rung, agent, model, max(a.ended_at) AS ended_at,
        max(verdict IS 'PASS' AND ${PROOF_OF_ATTEMPT} IS NOT '[]') AS verified,
        iif(max(a.usd IS NULL AND cause IS NULL), NULL, total(a.usd)) AS usd
      FROM tasks JOIN attempts a ON a.task = tasks.id
      WHERE ${where(filter)} AND tasks.kind = 'change' AND a.kind IN ('fresh', 'repair', 'retry')
      GROUP BY task, rung
      HAVING verified OR max(iif(verdict IS 'FAIL', number, 0)) = max(number)
      ORDER BY tasks.started_at, task, min(number)`)
    .all(filter)
    .map((row) => ({ ...row, verified: row.verified === 1 }));
}

function where(filter: TaskFilter): string {
  const given = Object.entries(CONDITIONS).filter(([key]) => filter[key as keyof TaskFilter] !== undefined);
  return given.map(([, condition]) => condition).join(' AND ') || 'true';
}
