import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { ChangeRefused } from './refusal.js';
import { changesFolder } from './stored.js';

/** Each process leaves its claim and then looks for others, so two can both back off but never both go on. */
export function withLock<Result>(home: string, work: () => Result): Result {
  const folder = join(changesFolder(home), 'locks');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const claim = join(folder, String(process.pid));
  writeFileSync(claim, '', { mode: 0o600 });
  try {
    for (const pid of readdirSync(folder).filter((name) => name !== String(process.pid))) {
      if (isHeld(join(folder, pid), Number(pid))) {
        throw new ChangeRefused(`another aac (process ${pid}) is changing files; try again when it has finished`);
      }
      rmSync(join(folder, pid), { force: true });
    }
    return work();
  } finally {
    rmSync(claim, { force: true });
  }
}

function isHeld(claim: string, pid: number): boolean {
  const madeAt = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const fromEarlierBoot = madeAt < Date.now() - uptime() * 1000;
  if (fromEarlierBoot || !(pid > 0)) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
