import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isAlive, sampleTree } from '../../system/process-table.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';

/** `state` holds the whole goal and the answers, so it is kept only while the task can be resumed. */
export type TaskFile = 'state' | 'result' | 'batch';

const CLAIM = /^held-by-(\d+)$/;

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
  const path = join(taskFolder(home, id), `${file}.json`);
  writeFileSync(`${path}.new`, JSON.stringify(content), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Deletes all but the result and any patches. */
export function emptyTaskFolder(home: string, id: string): void {
  const folder = taskFolder(home, id);
  for (const name of readdirSync(folder).filter(
    (entry) => !/^result\.json$|\.patch$/.test(entry) && !CLAIM.test(entry),
  )) {
    rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Makes this process the only one at work on a task. Returns the function that lets go. */
export function claimTask(home: string, id: string): () => void {
  mkdirSync(taskFolder(home, id), { recursive: true, mode: 0o700 });
  const claim = join(taskFolder(home, id), `held-by-${process.pid}`);
  const release = (): void => rmSync(claim, { force: true });
  writeFileSync(claim, identityOf(process.pid), { mode: 0o600 });
  const other = holderOf(home, id);
  if (other === undefined) return release;
  release();
  throw new SetupError(`task ${shortId(id)} is still running, in process ${other}`);
}

/** Another live process that is at work on a task. */
export function holderOf(home: string, id: string): number | undefined {
  const folder = taskFolder(home, id);
  return readdirSync(folder)
    .flatMap((name) => CLAIM.exec(name)?.[1] ?? [])
    .map(Number)
    .find(
      (pid) =>
        pid !== process.pid && isAlive(pid) && readFileSync(join(folder, `held-by-${pid}`), 'utf8') === identityOf(pid),
    );
}

/** Where the system tells, a process ID that has been given out again is not taken for the same process. */
function identityOf(pid: number): string {
  return sampleTree(pid)[0]?.identity ?? '';
}
