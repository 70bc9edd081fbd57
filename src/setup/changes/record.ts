import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { foldersAbove, readContent, realTarget } from './files.js';
import { type FileChange, hashOf, type Plan, type PlannedChange, releases } from './plan.js';
import { backupsFolder, changesFolder, readStored } from './stored.js';

const writtenFileSchema = z.object({
  owner: z.string(),
  path: z.string(),
  target: z.string(),
  /** Of the bytes that aac last wrote. */
  hash: z.string(),
  /** Whether there was no such file before aac. */
  created: z.boolean(),
  /** The copy of the file as it was before aac. */
  backup: z.string().optional(),
  /** Someone else changed the file between two of aac's writes, so going back to the start would lose their edit. */
  mixed: z.boolean(),
  note: z.string().optional(),
});
const recordSchema = z.object({
  version: z.literal(1),
  files: z.array(writtenFileSchema),
  /** Created by aac. They go when aac deletes the last file in them. */
  folders: z.array(z.string()),
});

export type WrittenFile = z.infer<typeof writtenFileSchema>;
export type WriteRecord = z.infer<typeof recordSchema>;

/** The files that aac wrote and has not released, for one owner or for all. */
export function writtenFiles(home: string, owner?: string): WrittenFile[] {
  return readRecord(home).files.filter((file) => owner === undefined || file.owner === owner);
}

/** The change that puts back what was there before aac; `undefined` when that would lose someone else's edit. */
export function exactUndo(home: string, file: WrittenFile): FileChange | undefined {
  const { path, backup } = file;
  const before = readContent(path);
  if (before === null) return { path, before, after: null };
  if (file.mixed || hashOf(before) !== file.hash || realTarget(path) !== file.target) return undefined;
  if (file.created) return { path, before, after: null };
  const after = backup === undefined ? null : readContent(join(backupsFolder(home), backup));
  return after === null ? undefined : { path, before, after, release: true };
}

export function recordPath(home: string): string {
  return join(changesFolder(home), 'written.json');
}

export function readRecord(home: string): WriteRecord {
  return readStored(recordPath(home), recordSchema) ?? { version: 1, files: [], folders: [] };
}

/** The record once the plan is applied. `backupOf` names the copy of a change's old bytes. */
export function recordAfter(record: WriteRecord, plan: Plan, backupOf: (index: number) => string): WriteRecord {
  const own = new Map(record.files.filter(({ owner }) => owner === plan.owner).map((file) => [file.path, file]));
  for (const path of plan.released) own.delete(path);
  for (const [index, change] of plan.changes.entries()) {
    if (releases(change)) own.delete(change.path);
    else own.set(change.path, entryFor(plan.owner, change, own.get(change.path), backupOf(index)));
  }
  return {
    version: 1,
    files: [...record.files.filter(({ owner }) => owner !== plan.owner), ...own.values()],
    folders: [...new Set([...record.folders.filter((folder) => existsSync(folder)), ...missingFolders(plan)])],
  };
}

export function missingFolders(plan: Plan): string[] {
  const needed = plan.changes.filter(({ after }) => after !== null).flatMap(({ target }) => foldersAbove(target));
  return [...new Set(needed)].filter((folder) => !existsSync(folder));
}

function entryFor(owner: string, change: PlannedChange, earlier: WrittenFile | undefined, backup: string): WrittenFile {
  const { path, target, note, before } = change;
  const written = { owner, path, target, note, hash: hashOf(change.after) ?? '' };
  if (before === null) return { ...written, created: true, mixed: false };
  if (!earlier) return { ...written, created: false, mixed: false, backup };
  return { ...earlier, ...written, mixed: earlier.mixed || earlier.hash !== hashOf(before) };
}
