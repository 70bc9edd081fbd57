import type { RunContext } from '../../runs/context.js';
import { openForReading } from '../../store/database.js';
import { repositoryOf } from '../../store/repository.js';
import { byTask, type OutcomeRow, taskResult } from '../outcomes/outcome.js';
import { localOutcomes } from '../outcomes/sources.js';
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
  const repository = repositoryOf(cwd).identity;
  const outcomes = localOutcomes(home, repository).rows;
  const attempts = byTask(outcomes);
  const db = openForReading(home, POLICY_SCHEMA);
  try {
    const history = policyTasks(db, repository).map((task) => {
      const rows = attempts.get(task.task);
      return { ...task, result: rows && taskResult(rows) };
    });
    return { repository, changes: policyChanges(db, repository), outcomes, history };
  } finally {
    db.close();
  }
}
