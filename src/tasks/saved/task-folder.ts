import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { lockHolder, tryLock } from '../../system/lock.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { writeAtomically } from '../../system/write-atomically.js';

/** `state` holds the whole goal and the answers, so it is kept only while the task can be resumed. */
export type TaskFile = 'state' | 'result' | 'batch' | `stages/${string}`;

const CLAIM = 'held-by-';
/** What outlasts a task: the record for `--undo`, and the folder of work that no result can hold. */
export const [UNDO, KEPT] = ['undo', 'kept'];

/** A task's, or a batch's, own folder: its state and its worktrees. */
export function taskFolder(home: string, id: string): string {
  return join(existsSync(home) ? realpathSync(home) : home, 'tasks', id);
}

export function storedIds(home: string): string[] {
  return existsSync(join(home, 'tasks')) ? readdirSync(join(home, 'tasks')) : [];
}

export function readTaskFile<Content>(home: string, id: string, file: TaskFile): Content | undefined {
  const path = join(taskFolder(home, id), `${file}.json`);
  try {
    return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Content) : undefined;
  } catch (error) {
    throw new SetupError(`cannot read ${path}: ${messageOf(error)}`);
  }
}

/** A kill at any moment leaves the old content or the new. */
export function writeTaskFile(home: string, id: string, file: TaskFile, content: unknown): void {
  writeAtomically(join(taskFolder(home, id), `${file}.json`), JSON.stringify(content));
}

/** Deletes all but the result, any patches and what else outlasts the task. */
export function emptyTaskFolder(home: string, id: string): void {
  const folder = taskFolder(home, id);
  for (const name of readdirSync(folder).filter(
    (entry) => !['result.json', UNDO, KEPT].includes(entry) && !entry.endsWith('.patch') && !entry.startsWith(CLAIM),
  )) {
    rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Makes this process the only one at work on a task. Returns the function that lets go. */
export function claimTask(home: string, id: string): () => void {
  const lock = tryLock(join(taskFolder(home, id), CLAIM));
  if (lock.holder === undefined) return lock.release;
  throw new SetupError(`task ${shortId(id)} is still running, in process ${lock.holder}`);
}

/** Another live process that is at work on a task. */
export function holderOf(home: string, id: string): number | undefined {
  return lockHolder(join(taskFolder(home, id), CLAIM));
}
