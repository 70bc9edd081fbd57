import { existsSync } from 'node:fs';
import type { RunContext } from '../runs/context.js';
import { SetupError } from '../system/setup-error.js';
import { shortId } from '../system/text/summary-text.js';
import type { TaskSummary } from './results/task-summary.js';
import { rejectResult } from './reuse/reject.js';
import { taskNamed } from './saved/find-task.js';
import { claimTask, readTaskFile, writeTaskFile } from './saved/task-folder.js';
import { dropUndo, listUndoable, readUndo, UNDO_DAYS } from './saved/undo-record.js';
import { pathText } from './workspaces/files/disk.js';
import { fitEdits, reversed, writeSteps } from './workspaces/files/edits.js';
import { FOLDER, kindOf } from './workspaces/files/entries.js';
import { pathWithin } from './workspaces/relocate.js';

export interface Undoing {
  task: string;
  project: string;
  undone: boolean;
  changed_files: string[];
  /** Files whose later edits meet the result's lines. If there are any, nothing was changed. */
  conflicts: string[];
  warnings: string[];
}

/** Takes an applied result out of the user's files, and keeps what they have done since. `last` is this project's latest. */
export async function undoResult(context: RunContext, name: string): Promise<Undoing> {
  const { home } = context;
  const task = name === 'last' ? lastAppliedHere(context) : taskNamed(home, name);
  if (task === undefined)
    throw new SetupError(name === 'last' ? 'no applied result is left to undo here' : `there is no task ${name}`);
  const release = claimTask(home, task);
  try {
    const [record, result] = [readUndo(home, task), readTaskFile<TaskSummary>(home, task, 'result')];
    if (record === undefined) throw new SetupError(`task ${shortId(task)} cannot be undone: ${whyNot(result)}`);
    if (!existsSync(record.root)) throw new SetupError(`the task's folder ${record.root} is gone`);
    const { steps, conflicts } = fitEdits(record.root, reversed(record.edits));
    const outcome = { task, project: record.root, changed_files: [], conflicts: conflicts.map(pathText), warnings: [] };
    if (conflicts.length > 0) return { ...outcome, undone: false };

    writeSteps(record.root, steps);
    const warnings = await rejectResult(context, task, 'it was taken back with --undo');
    if (result) writeTaskFile(home, task, 'result', { ...result, applied: false, undone: true });
    dropUndo(home, task);
    const files = steps.filter(({ from, to }) => [from, to].some((side) => side && kindOf(side) !== FOLDER));
    return { ...outcome, undone: true, changed_files: files.map(({ path }) => pathText(path)).sort(), warnings };
  } finally {
    release();
  }
}

function lastAppliedHere({ home, cwd }: RunContext): string | undefined {
  return listUndoable(home).find(({ task }) => {
    const root = readUndo(home, task)?.root;
    return root !== undefined && pathWithin(root, cwd) !== undefined;
  })?.task;
}

function whyNot(result: TaskSummary | undefined): string {
  if (result?.undone) return 'its result has been taken back already';
  if (result?.applied) return `it is older than ${UNDO_DAYS} days, or than this release of aac`;
  return 'it applied nothing to your files';
}
