import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identityOf, isAlive, unlessGone } from './process-table.js';

export type LockAttempt = { release(): void; holder?: undefined } | { holder: number };

const LONGEST_RETRY_MS = 6;

const heldHere = new Set<string>();

/**
 * Takes the lock whose claims are the files named `prefix` + a process ID, or names its holder. Each process leaves its
 * own claim and then looks for others. So nobody has to break a dead holder's lock, and two can never both go on.
 */
export function tryLock(prefix: string): LockAttempt {
  const claim = prefix + process.pid;
  if (heldHere.has(claim)) return { holder: process.pid };
  mkdirSync(dirname(claim), { recursive: true, mode: 0o700 });
  const earlier = lockHolder(prefix);
  if (earlier !== undefined) return { holder: earlier };

  writeFileSync(claim, identityOf(process.pid), { mode: 0o600 });
  heldHere.add(claim);
  const release = (): void => {
    heldHere.delete(claim);
    rmSync(claim, { force: true });
  };
  const rival = lockHolder(prefix);
  if (rival !== undefined) {
    release();
    return { holder: rival };
  }
  for (const pid of otherClaimants(prefix)) if (!isAlive(pid)) rmSync(prefix + pid, { force: true });
  return { release };
}

/** Does the work under a lock. Gives `undefined` when no turn came within `waitMs`. */
export async function withLock<Result>(
  prefix: string,
  waitMs: number,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const giveUpAt = Date.now() + waitMs;
  for (;;) {
    const lock = tryLock(prefix);
    if (lock.holder === undefined) return work().finally(lock.release);
    if (Date.now() >= giveUpAt) return undefined;
    // Two that backed off together must not come back together.
    await sleep(Math.random() * LONGEST_RETRY_MS);
  }
}

/** Another live process that holds the lock. */
export function lockHolder(prefix: string): number | undefined {
  return otherClaimants(prefix).find((pid) => isAlive(pid) && unlessGone(() => isOwnClaim(prefix + pid, pid)));
}

function otherClaimants(prefix: string): number[] {
  const [folder, own] = [dirname(prefix + process.pid), basename(prefix + process.pid)];
  const start = own.slice(0, -String(process.pid).length);
  return readdirSync(folder)
    .filter((name) => name !== own && name.startsWith(start))
    .map((name) => Number(name.slice(start.length)))
    .filter((pid) => pid > 0);
}

/** A process ID may have been given out again, in this boot or a later one. */
function isOwnClaim(claim: string, pid: number): boolean {
  const identity = readFileSync(claim, 'utf8');
  return identity ? identity === identityOf(pid) : statSync(claim).mtimeMs > Date.now() - uptime() * 1000;
}
