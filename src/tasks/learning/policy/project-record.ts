import type { RunContext } from '../../../runs/context.js';
import { type Database, openForReading } from '../../../store/database.js';
import { TASKS_SCHEMA } from '../../../store/task-records/schema.js';
import { repositoryOf } from '../../../system/repository.js';
import { byTask, type OutcomeRow, taskResult } from '../outcomes/outcome.js';
import { knownOutcomes, outcomesOf } from '../outcomes/sources.js';
import type { PastTask } from './breakers.js';
import { POLICY_SCHEMA, type PolicyChange, type PolicyTask, policyChanges, policyTasks } from './records.js';

export interface ProjectRecord {
  repository: string;
  changes: PolicyChange[];
  outcomes: OutcomeRow[];
  history: (PolicyTask & PastTask)[];
}

/** All that the store knows of how this project's tasks were decided, and what came of them. */
export function projectRecord({ home, cwd }: Pick<RunContext, 'home' | 'cwd'>): ProjectRecord {
  const db = openForReading(home, TASKS_SCHEMA, POLICY_SCHEMA);
  try {
    return recordOf(db, repositoryOf(cwd).identity);
  } finally {
    db.close();
  }
}

export function recordOf(db: Database, repository: string): ProjectRecord {
  const outcomes = outcomesOf(knownOutcomes(db, repository)).rows;
  const attempts = byTask(outcomes);
  const history = policyTasks(db, repository).map((task) => {
    const rows = attempts.get(task.task);
    return { ...task, result: rows && taskResult(rows) };
  });
  return { repository, changes: policyChanges(db, repository), outcomes, history };
}
