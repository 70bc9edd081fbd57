import { statSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAbove, readContent, realTarget } from './files.js';
import { backupName, closeJournal, findJournal, type Journal, moveTo, openJournal } from './journal.js';
import { asOnlyChanger } from './lock.js';
import { checkParses, hashOf, type Plan, type PlannedChange } from './plan.js';
import { missingFolders, readRecord, recordAfter, recordPath } from './record.js';
import { ChangeRefused } from './refusal.js';
import { backupsFolder } from './stored.js';

export interface Applied {
  changed: boolean;
  /** The folder with the old bytes of the files that were replaced or deleted. */
  backup?: string;
}

/** Makes all of the plan's changes or none. `home` is aac's data folder. */
export function applyPlan(home: string, plan: Plan): Applied {
  refuseIfInterrupted(home);
  if (plan.changes.length === 0 && plan.released.length === 0) return { changed: false };
  return asOnlyChanger(home, () => {
    refuseIfInterrupted(home);
    if (isApplied(home, plan)) return { changed: false };
    const drifted = plan.changes.filter((change) => !holds(change, change.before));
    if (drifted.length > 0) throw driftRefusal(drifted.map(({ path }) => path));
    const journal = begin(home, plan);
    try {
      const edited = moveTo(home, journal, 'after');
      if (edited.length > 0) throw driftRefusal(edited);
      for (const change of plan.changes) checkParses(change, readContent(change.target));
    } catch (cause) {
      rollBack(home, journal, cause as Error);
    }
    closeJournal(home, journal);
    const replaced = plan.changes.some(({ before }) => before !== null);
    return { changed: plan.changes.length > 0, backup: replaced ? join(backupsFolder(home), journal.id) : undefined };
  });
}

export function refuseIfInterrupted(home: string): void {
  const journal = findJournal(home);
  if (journal) throw new ChangeRefused(`an earlier change (${journal.owner}) is unfinished; run \`aac recover\` first`);
}

function isApplied(home: string, plan: Plan): boolean {
  const recorded = readRecord(home).files.some(
    ({ owner, path }) => owner === plan.owner && plan.released.includes(path),
  );
  return !recorded && plan.changes.every((change) => holds(change, change.after));
}

function holds({ path, target }: PlannedChange, content: Buffer | null): boolean {
  return realTarget(path) === target && hashOf(readContent(target)) === hashOf(content);
}

function driftRefusal(paths: readonly string[]): ChangeRefused {
  return new ChangeRefused(`${paths.join(', ')} changed after the plan was made; make a new plan`);
}

function begin(home: string, plan: Plan): Journal {
  const id = `${new Date().toISOString().replace(/[:.]/g, '')}-${plan.digest.slice(0, 8)}`;
  const record = recordAfter(readRecord(home), plan, (index) => backupName(id, index, 'before'));
  const recording = {
    target: recordPath(home),
    before: readContent(recordPath(home)),
    after: Buffer.from(JSON.stringify(record, null, 2)),
    mode: undefined,
  };
  const changes = [...plan.changes, recording];
  const steps = changes.map(({ target, before, after, mode }) => ({
    target,
    before: hashOf(before),
    after: hashOf(after),
    mode: before === null ? (mode ?? 0o600) : statSync(target).mode & 0o7777,
  }));
  const gone = [...plan.changes.filter(({ after }) => after === null).map(({ target }) => target), ...plan.released];
  const aboveGone = new Set(gone.flatMap(foldersAbove));
  const vacated = { before: missingFolders(plan), after: record.folders.filter((folder) => aboveGone.has(folder)) };
  const journal: Journal = { version: 1, id, owner: plan.owner, digest: plan.digest, steps, vacated };
  try {
    openJournal(home, journal, changes);
  } catch (cause) {
    throw new ChangeRefused(`cannot write the backup, so nothing was changed: ${(cause as Error).message}`, { cause });
  }
  return journal;
}

function rollBack(home: string, journal: Journal, cause: Error): never {
  try {
    moveTo(home, journal, 'before');
    closeJournal(home, journal);
  } catch (second) {
    const failure = `Rolling back failed too (${(second as Error).message}). Run \`aac recover\`.`;
    throw new ChangeRefused(`${cause.message}\n${failure}`, { cause });
  }
  throw new ChangeRefused(`${cause.message}\nEverything was rolled back.`, { cause });
}
