import { type Database, patiently } from '../database.js';
import type { AttemptRecord, TaskRecord } from './records.js';

/** Inserts or updates a task and these attempts of it, in one transaction. */
export function writeTask(db: Database, task: TaskRecord, attempts: readonly AttemptRecord[]): void {
  const putTask = db.prepare(`
    INSERT OR REPLACE INTO tasks VALUES (@id, @batch, @kind, @project, @repository, @goal, @ladder, @status,
      @started_at, @ended_at, @experience, @branch, @applied, @usd, @top_rung_usd, @overhead_usd, @saved_usd)`);
  const putAttempt = db.prepare(`
    INSERT OR REPLACE INTO attempts VALUES (@task, @number, @run, @kind, @rung, @agent, @model, @started_at,
      @ended_at, @verdict, @cause, @usd, @changed_files, @changed_lines, @evidence, @diff)`);
  const write = db.transaction(() => {
    putTask.run({ ...task, ladder: JSON.stringify(task.ladder), applied: Number(task.applied) });
    for (const attempt of attempts) putAttempt.run({ ...attempt, evidence: JSON.stringify(attempt.evidence) });
  });
  patiently(db, () => write.immediate());
}
