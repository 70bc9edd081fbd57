import { createHash } from 'node:crypto';
import { readlinkSync, type Stats } from 'node:fs';
import { isReadable, onDisk, stampOf, statsAt, walk } from './files/disk.js';
import {
  ancestry,
  type Entry,
  FILE,
  type Files,
  FOLDER,
  folderEntry,
  kindOf,
  LINK,
  parentOf,
  recordedMode,
} from './files/entries.js';
import type { Sighting, Sightings } from './files/sightings.js';
import { type Git, quotePath, RAW } from './git.js';
import type { Snapshots } from './snapshots.js';

export interface Folder {
  root: string;
  /** Raw paths that are no part of the work. */
  leftOut: ReadonlySet<string>;
  /** Files whose bytes the snapshots can read already. */
  stored: Files;
  seen?: Sightings;
}

export interface Recording {
  files: Map<string, Entry>;
  /** New folders that are repositories of their own. Nothing in them is recorded. */
  nested: string[];
  /** What this user may not read. It is recorded as it is stored, if at all. */
  unreadable: string[];
  /** The files that had to be read, and that need not be read next time. */
  read: Map<string, Sighting>;
}

/** Stores a folder's files in the snapshots. It asks no index and runs no filter: what counts is on the disk. */
export async function recordFolder(snapshots: Snapshots, { root, leftOut, stored, seen }: Folder): Promise<Recording> {
  const recording: Recording = { files: new Map(), nested: [], unreadable: [], read: new Map() };
  const { files, nested, unreadable, read } = recording;
  await walk(root, '', (path, stats) => {
    if (leftOut.has(path) || !(stats.isDirectory() || stats.isFile() || stats.isSymbolicLink())) return false;
    const [stamp, last] = [stampOf(stats), seen?.get(path)];
    const id = last?.stamp === stamp ? last.id : undefined;
    const isKnown = typeof id === 'string';
    if (!isKnown && !isReadable(root, path, stats)) {
      unreadable.push(path);
      return false;
    }
    const mode = recordedMode(stats.mode);
    if (stats.isDirectory()) {
      const isNested = kindOf(stored.get(path)) !== FOLDER && statsAt(root, `${path}/.git`) !== undefined;
      if (isNested) nested.push(path);
      else files.set(path, folderEntry(mode));
      return !isNested;
    }
    files.set(path, { mode, id: isKnown ? id : '' });
    if (!isKnown && isSettled(stats)) read.set(path, { stamp, id: '', mode, size: stats.size });
    return false;
  });
  if (unreadable.length > 0) {
    const closed = new Set(unreadable);
    for (const [path, entry] of stored)
      if (ancestry(path).some((part) => closed.has(part))) files.set(path, { ...entry });
  }
  dropHollowFolders(files, [...leftOut, ...nested, ...unreadable]);

  const git = snapshots.ownGit.with({ GIT_WORK_TREE: root }, root);
  const blobs = [...files].filter(([, entry]) => kindOf(entry) !== FOLDER);
  await hashFiles(
    git,
    blobs.filter(([path, { id }]) => id === '' && stored.has(path)),
    [],
  );
  const fresh = blobs.filter(([path, { id }]) => id !== stored.get(path)?.id);
  await hashFiles(git, fresh, ['-w']);
  for (const [path, entry] of fresh.filter(([, each]) => kindOf(each) === LINK)) {
    const [bytes, old] = [readlinkSync(onDisk(root, path), 'buffer'), stored.get(path)?.id];
    entry.id = old !== undefined && isBlobId(old, bytes) ? old : (await snapshots.store({ mode: LINK, bytes })).id;
  }
  for (const [path, sighting] of read) sighting.id = files.get(path)?.id ?? '';
  return recording;
}

/** A write within the same tick of the disk's clock would leave the stamp as it is. Some disks count whole seconds. */
function isSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 50);
}

/** A folder that holds only what is left out, such as a tool's cache, is itself no part of the work. */
function dropHollowFolders(files: Map<string, Entry>, leftOut: readonly string[]): void {
  const hollow = new Set(leftOut.flatMap((path) => ancestry(parentOf(path))));
  for (const path of [...files.keys()].reverse()) {
    if (hollow.has(path) && kindOf(files.get(path)) === FOLDER) files.delete(path);
    else hollow.delete(parentOf(path));
  }
}

async function hashFiles(git: Git, entries: readonly [string, Entry][], flags: readonly string[]): Promise<void> {
  const plain = entries.filter(([, entry]) => kindOf(entry) === FILE);
  if (plain.length === 0) return;
  const input = plain.map(([path]) => quotePath(path)).join('\n');
  // The snapshots last only as long as the task, so compressing a large file would be wasted.
  const args = ['-c', 'core.compression=0', 'hash-object', ...flags, '--no-filters', '--stdin-paths'];
  const ids = (await git.line(args, { ...RAW, input })).split('\n');
  for (const [index, [, entry]] of plain.entries()) entry.id = ids[index] ?? '';
}

/** Git hashes links only one to a process. */
function isBlobId(id: string, bytes: Buffer): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}
