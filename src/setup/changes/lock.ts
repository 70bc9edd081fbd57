import { join, sep } from 'node:path';
import { tryLock } from '../../system/lock.js';
import { ChangeRefused } from './refusal.js';
import { changesFolder } from './stored.js';

/** Does the work, unless another aac is changing the user's files. */
export function asOnlyChanger<Result>(home: string, work: () => Result): Result {
  const lock = tryLock(join(changesFolder(home), 'locks', sep));
  if (lock.holder !== undefined) {
    throw new ChangeRefused(`another aac (process ${lock.holder}) is changing files; try again when it has finished`);
  }
  try {
    return work();
  } finally {
    lock.release();
  }
}
