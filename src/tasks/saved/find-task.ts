import { statSync } from 'node:fs';
import { openForReading } from '../../store/database.js';
import { findRun } from '../../store/run-queries.js';
import { taskOfRun } from '../../store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { SetupError } from '../../system/setup-error.js';
import { type Batch, tasksLeft } from '../batches/batch.js';
import type { TaskState } from '../state.js';
import { pathWithin } from '../workspaces/relocate.js';
import { readTaskFile, storedIds, taskFolder } from './task-folder.js';

/** The ID of a task or a batch, from the start of it or of one of its runs. `last` is this project's latest unfinished one. */
export function findTask(home: string, cwd: string, name: string): string {
  const found = name === 'last' ? latestHere(home, cwd, storedIds(home))[0] : taskNamed(home, name);
  if (found === undefined) {
    throw new SetupError(`there is no task ${name} to resume; \`aac worktrees list\` shows the unfinished ones`);
  }
  return readTaskFile<TaskState>(home, found, 'state')?.spec.batch ?? found;
}

/** The stored task or batch whose ID, or one of whose runs' IDs, starts so. */
export function taskNamed(home: string, name: string): string | undefined {
  // An unset variable in a script must not pick the only task there is.
  if (name === '') throw new SetupError("the task's ID is empty");
  const ids = storedIds(home);
  const [id, other] = ids.filter((known) => known.startsWith(name));
  if (other !== undefined) throw new SetupError(`several tasks start with ${name}; give more of the ID`);
  const found = id ?? taskOfRunNamed(home, name);
  return ids.find((known) => known === found);
}

function latestHere(home: string, cwd: string, ids: readonly string[]): string[] {
  const changedAt = (id: string): number => statSync(taskFolder(home, id)).mtimeMs;

  const here = ids.filter((id) => {
    const batch = readTaskFile<Batch>(home, id, 'batch');
    const unfinished = batch && tasksLeft(home, batch) > 0 ? batch : readTaskFile<TaskState>(home, id, 'state');
    const root = unfinished?.base.root;
    return root !== undefined && !unfinished?.base.sealed && pathWithin(root, cwd) !== undefined;
  });
  return here.sort((a, b) => changedAt(b) - changedAt(a)).slice(0, 1);
}

function taskOfRunNamed(home: string, name: string): string | undefined {
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    const isKnown = db.prepare("SELECT 1 FROM runs WHERE id >= @name AND id < @name || '~'").get({ name });
    return isKnown ? taskOfRun(db, findRun(db, name).id)?.id : undefined;
  } finally {
    db.close();
  }
}
