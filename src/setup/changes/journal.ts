import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { draftsOf, writeAtomically } from '../../system/write-atomically.js';
import { readContent, removeEmptyFolders } from './files.js';
import { hashOf } from './plan.js';
import { readRecord } from './record.js';
import { ChangeRefused } from './refusal.js';
import { backupsFolder, changesFolder, readStored } from './stored.js';

const SPARE_BACKUPS = 10;

/** Contents are named by hash here; the bytes are in the backup folder. */
const stepSchema = z.object({
  target: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  mode: z.number(),
});
const journalSchema = z.object({
  version: z.literal(1),
  id: z.string().regex(/^[\w-]+$/),
  owner: z.string(),
  digest: z.string(),
  /** The last step writes the record, so that it commits or rolls back with the files. */
  steps: z.array(stepSchema),
  /** The folders to remove, if empty, on reaching each side. */
  vacated: z.object({ before: z.array(z.string()), after: z.array(z.string()) }),
});

export type Journal = z.infer<typeof journalSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Side = 'before' | 'after';

/** The apply that is under way or was interrupted, if any. Read-only. */
export function findJournal(home: string): Journal | undefined {
  return readStored(journalPath(home), journalSchema);
}

export function backupName(id: string, index: number, side: Side): string {
  return join(id, `${index}.${side}`);
}

/** Saves both sides of every step and then the journal. From here on a crash can be finished or undone. */
export function openJournal(home: string, journal: Journal, contents: readonly Record<Side, Buffer | null>[]): void {
  mkdirSync(join(backupsFolder(home), journal.id), { recursive: true, mode: 0o700 });
  for (const [index, content] of contents.entries()) {
    for (const side of ['before', 'after'] as const) {
      if (content[side]) writeAtomically(backupPath(home, journal, index, side), content[side], { durable: true });
    }
  }
  writeAtomically(journalPath(home), JSON.stringify(journal, null, 2), { durable: true });
}

/** `undefined` when the file holds neither side: someone else has changed it. */
export function sideOf(step: Step): Side | undefined {
  const hash = hashOf(readContent(step.target));
  return (['before', 'after'] as const).find((side) => step[side] === hash);
}

/** Brings every file to one side, from wherever it is. Files that someone else changed are left, and returned. */
export function moveTo(home: string, journal: Journal, side: Side): string[] {
  const steps = [...journal.steps.entries()];
  const edited: string[] = [];
  for (const [index, step] of side === 'after' ? steps : steps.reverse()) {
    discardDrafts(home, step);
    const now = sideOf(step);
    if (now === undefined) edited.push(step.target);
    else if (step[side] !== step[now]) put(step, side, backupPath(home, journal, index, side));
  }
  removeEmptyFolders(journal.vacated[side]);
  return edited;
}

/** Keeps the backups that an uninstall needs, and the latest few others. */
export function closeJournal(home: string, journal: Journal): void {
  rmSync(journalPath(home));
  for (const index of journal.steps.keys()) rmSync(backupPath(home, journal, index, 'after'), { force: true });
  const folder = backupsFolder(home);
  const needed = new Set(readRecord(home).files.map(({ backup }) => backup && dirname(backup)));
  const spare = existsSync(folder) ? readdirSync(folder).filter((id) => !needed.has(id)) : [];
  for (const id of spare.sort().slice(0, -SPARE_BACKUPS)) rmSync(join(folder, id), { recursive: true });
}

/** A user's `settings.json.1` is named like a draft, so one goes only if it is new and holds nothing of its own. */
function discardDrafts(home: string, step: Step): void {
  const begunAt = statSync(journalPath(home)).mtimeMs;
  const known = [hashOf(Buffer.alloc(0)), step.before, step.after];
  for (const draft of draftsOf(step.target)) {
    if (statSync(draft).mtimeMs >= begunAt && known.includes(hashOf(readContent(draft)))) rmSync(draft);
  }
}

function put(step: Step, side: Side, backup: string): void {
  if (step[side] === null) {
    rmSync(step.target);
    return;
  }
  const content = readContent(backup);
  if (content === null || hashOf(content) !== step[side]) {
    throw new ChangeRefused(`cannot write ${step.target}: its copy ${backup} is missing or damaged`);
  }
  mkdirSync(dirname(step.target), { recursive: true });
  writeAtomically(step.target, content, { mode: step.mode, durable: true });
}

function backupPath(home: string, journal: Journal, index: number, side: Side): string {
  return join(backupsFolder(home), backupName(journal.id, index, side));
}

function journalPath(home: string): string {
  return join(changesFolder(home), 'journal.json');
}
