import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunContext } from '../../runs/context.js';
import { type Database, openDatabase } from '../../store/database.js';
import { TRIALS_SCHEMA } from '../../store/trial-records/schema.js';
import { tryLock } from '../../system/lock.js';
import { unlessGone } from '../../system/process-table.js';
import { repositoryOf } from '../../system/repository.js';
import { SetupError } from '../../system/setup-error.js';
import { taskFolder } from '../saved/task-folder.js';
import type { Checks } from '../verifiers/checks.js';
import { gitAt, locateCheckout } from '../workspaces/base.js';
import { removePath } from '../workspaces/files/disk.js';
import type { Git } from '../workspaces/git.js';
import { type Source, sourceAt } from '../workspaces/sealed.js';
import { isDependency } from '../workspaces/survey.js';
import { Lab } from './lab.js';

/** What mining and trying both need. */
export interface Grounds {
  context: RunContext;
  db: Database;
  repository: string;
  /** In the user's repository, which is only ever read. */
  git: Git;
  source: Source;
  checks: Checks;
  lab: Lab;
  /** A digest of all that a finding depends on, but the commit. */
  bench: string;
  signal: AbortSignal;
}

export interface GroundsRequest extends Pick<Grounds, 'context' | 'checks' | 'signal'> {
  carry: readonly string[];
  /** The bridges whose settings a workspace needs. */
  harnesses: readonly string[];
}

/** One process at a time works on a repository's trials, since two would pay for the same tries. */
export async function onGrounds<Result>(
  { context, checks, signal, carry, harnesses }: GroundsRequest,
  work: (grounds: Grounds) => Promise<Result>,
): Promise<Result> {
  const { cwd, env, home, settings } = context;
  const repository = repositoryOf(cwd).identity;
  const location = await locateCheckout(cwd, env, 'so it has no history to find tasks in');
  const rules = { patterns: carry, dependencies: checks.setup === undefined, harnesses };
  const source = await sourceAt(location, env, home, rules);
  const db = openDatabase(home, TRIALS_SCHEMA);
  const folder = taskFolder(home, `trial-${digestOf(repository)}`);
  const lock = tryLock(join(folder, 'held-by-'));
  if (lock.holder !== undefined) {
    db.close();
    throw new SetupError(`a trial of this repository is still running, in process ${lock.holder}`);
  }
  const spareBytes = settings.task.warm_disk;
  const lab = new Lab({ source, checks, home, signal, spareBytes, folder: join(folder, 'lab') });
  const bench = digestOf([repository, source.prefix, checks.commands, checks.setup, checks.timeoutMs, stock(source)]);
  try {
    return await work({ context, db, repository, git: gitAt(location, env), source, checks, lab, bench, signal });
  } finally {
    await lab.close();
    db.close();
    await removePath(folder);
    lock.release();
  }
}

export function digestOf(facts: unknown): string {
  return hash('sha256', JSON.stringify(facts)).slice(0, 16);
}

/** The names of what is installed. A package that was added may let more commits run. */
function stock({ root, carried }: Source): string[][] {
  return carried
    .filter((path) => isDependency(root, path))
    .map((path) => (unlessGone(() => readdirSync(join(root, path))) ?? []).filter((name) => !name.startsWith('.')));
}
