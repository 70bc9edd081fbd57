import { statSync } from 'node:fs';
import { plural } from '../../system/text/units.js';
import type { Unfinished } from '../leftovers.js';
import { readTaskFile, storedIds, taskFolder } from '../saved/task-folder.js';
import { type Batch, tasksLeft } from './batch.js';
import { storedSummary } from './batch-summary.js';

/** A batch that was stopped between two tasks has no unfinished task to be found by, so each is listed itself. */
export function unfinishedBatches(home: string): Unfinished[] {
  return storedIds(home).flatMap((id) => {
    const batch = readTaskFile<Batch>(home, id, 'batch');
    const left = batch ? tasksLeft(home, batch) : 0;
    if (batch === undefined || left === 0) return [];
    const { status } = storedSummary(home, batch);
    const { birthtimeMs, mtimeMs } = statSync(taskFolder(home, id));
    return {
      task: id,
      batch: id,
      status: status === 'failed' || status === 'completed' ? 'blocked' : status,
      // Some file systems keep no time of birth.
      started_at: Math.round(birthtimeMs || mtimeMs),
      project: batch.base.root,
      goal: `${batch.workflow ? `the workflow ${batch.workflow.name}` : 'a batch'} with ${left} of ${plural(batch.tasks.length, 'task')} left`,
      worktrees: [],
    };
  });
}
