import { accessSync, chmodSync, constants, lstatSync, readdirSync, rmdirSync, type Stats, unlinkSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { codeOf } from '../../../system/setup-error.js';

const BEYOND_ASCII = /[\u0080-\uffff]/;
const LONGEST_TURN_MS = 10;
const LONGEST_TICK_MS = 2000;
const MAX_NAMED = 5;

/** A raw path has one character for each byte, so that a name that is not UTF-8 comes through as well. */
export function rawPath(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function pathText(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}

/** Raw paths, for a message. */
export function namePaths(paths: readonly string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return paths.slice(0, MAX_NAMED).map(pathText).join(', ') + more;
}

/** Where a raw path lies. The empty one is `root` itself. */
export function onDisk(root: string, path: string): string | Buffer {
  if (path === '') return root;
  return BEYOND_ASCII.test(path) ? Buffer.from(`${rawPath(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

export function statsAt(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR' || codeOf(error) === 'EACCES') return undefined;
    throw error;
  }
}

/** A container may have left a file that belongs to another user. */
export function isReadable(root: string, path: string, stats: Stats): boolean {
  try {
    if (!stats.isSymbolicLink())
      accessSync(onDisk(root, path), constants.R_OK | (stats.isDirectory() ? constants.X_OK : 0));
    return true;
  } catch (error) {
    return !isDenied(error);
  }
}

export function isDenied(error: unknown): boolean {
  return codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM';
}

/** Changes with every write, `chmod` or replacement, and no program can set it back. */
export function stampOf({ ctimeMs, ino }: Stats): number {
  return ctimeMs + (ino % 1e6);
}

/** The paths in a folder. One that cannot be read is empty, as it is to git. */
export function pathsIn(root: string, folder: string): string[] {
  try {
    const names = readdirSync(onDisk(root, folder), 'latin1');
    return folder === '' ? names : names.map((name) => `${folder}/${name}`);
  } catch (error) {
    if (codeOf(error) === 'EACCES' || codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Visits a path and what is below it, but for git's own folders. It enters a folder when `visit` gives true. */
export async function walk(root: string, top: string, visit: (path: string, stats: Stats) => boolean): Promise<void> {
  const folders: string[] = [];
  const take = (path: string): void => {
    const stats = path === '.git' || path.endsWith('/.git') ? undefined : statsAt(root, path);
    if (stats && (path === '' || visit(path, stats)) && stats.isDirectory()) folders.push(path);
  };
  take(top);
  for (const folder of folders) {
    for (const path of pathsIn(root, folder)) take(path);
    await giveWay();
  }
}

/** The files and links at or below a path that were written after a time, and the folders that lost or gained one. */
export async function changedAfter(root: string, top: string, ms: number): Promise<string[]> {
  const changed: string[] = [];
  await walk(root, top, (path, stats) => {
    if ((stats.isDirectory() ? stats.mtimeMs : stats.ctimeMs) > ms) changed.push(path);
    return true;
  });
  return changed;
}

/** The time by the disk's clock, once it has moved on: what is written from now on has a later one. */
export async function laterOnDisk(ownFolder: string): Promise<number> {
  const now = (): number => {
    chmodSync(ownFolder, 0o700);
    return lstatSync(ownFolder).ctimeMs;
  };
  const time = now();
  for (let waited = 0; now() === time && waited < LONGEST_TICK_MS; waited += 2) await setTimeout(2);
  return time;
}

/** Removes a path without following a link, read-only folders included. If some of it cannot go, the rest still does. */
export async function removePath(root: string, path = ''): Promise<void> {
  const stats = statsAt(root, path);
  if (stats === undefined) return;
  if (!stats.isDirectory()) return unlinkSync(onDisk(root, path));
  if ((stats.mode & 0o700) !== 0o700) chmodSync(onDisk(root, path), 0o700);
  const failures: unknown[] = [];
  for (const inner of pathsIn(root, path)) await removePath(root, inner).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
  rmdirSync(onDisk(root, path));
  await giveWay();
}

let turnBegan = 0;

/** Blocking calls take a third of the CPU of promised ones. Awaiting this between them keeps other agents served. */
export function giveWay(): Promise<void> | undefined {
  if (performance.now() - turnBegan < LONGEST_TURN_MS) return undefined;
  return setImmediate().then(() => {
    turnBegan = performance.now();
  });
}
