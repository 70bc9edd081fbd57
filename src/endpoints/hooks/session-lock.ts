import { mkdirSync, readFileSync, rmSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../system/process-table.js';
import { codeOf } from '../../system/setup-error.js';

const RETRY_MS = 3;
/** No hook takes this long, so the holder is stuck, or its process ID has been reused. */
const ABANDONED_MS = 10_000;

/** The hooks of one session take turns, in any number of processes. Gives `undefined` when no turn came in time. */
export async function withSessionLock<Result>(
  session: string,
  waitMs: number,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const lock = `${session}.lock`;
  const giveUpAt = Date.now() + waitMs;
  mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
  while (!succeeds('EEXIST', () => writeFileSync(lock, String(process.pid), { flag: 'wx', mode: 0o600 }))) {
    if (isAbandoned(lock)) rmSync(lock, { force: true });
    else if (Date.now() >= giveUpAt) return undefined;
    else await sleep(RETRY_MS);
  }
  try {
    return await work();
  } finally {
    succeeds('ENOENT', () => unlinkSync(lock));
  }
}

function isAbandoned(lock: string): boolean {
  let isLeft = false;
  succeeds('ENOENT', () => {
    const holder = readFileSync(lock, 'utf8');
    const isOld = Date.now() - statSync(lock).mtimeMs > ABANDONED_MS;
    // A holder that has just let go and exited may have been followed by another.
    isLeft = isOld || (holder !== '' && !isAlive(Number(holder)) && readFileSync(lock, 'utf8') === holder);
  });
  return isLeft;
}

function succeeds(expectedFailure: string, action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (codeOf(error) === expectedFailure) return false;
    throw error;
  }
}
