import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ChangeRefused } from './refusal.js';

const MAX_LINKS = 40;

/** A file's bytes, or `null` when there is none: what a planner puts in `before`. */
export function readContent(path: string): Buffer | null {
  try {
    if (statSync(path).isFile()) return readFileSync(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw new ChangeRefused(`cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
  throw new ChangeRefused(`${path} is not a regular file`);
}

/** Like `realpath`, but it also follows links to what does not exist yet. */
export function realTarget(path: string, links = 0): string {
  if (existsSync(path)) return realpathSync(path);
  if (links > MAX_LINKS) throw new ChangeRefused(`${path} is a loop of symbolic links`);
  if (dirname(path) === path) return path;
  const folder = realTarget(dirname(path), links);
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw new ChangeRefused(`${folder} is not a folder`);
  const here = join(folder, basename(path));
  const isLink = lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realTarget(resolve(folder, readlinkSync(here)), links + 1) : here;
}

/** Leaves the old file or the new one, whenever the process or the power stops. */
export function replaceFile(target: string, content: Buffer | string, mode: number): void {
  discardDraft(target);
  const old = statSync(target, { throwIfNoEntry: false });
  const file = openSync(draftOf(target), 'wx', 0o600);
  try {
    writeFileSync(file, content);
    // Under sudo the user's file would become root's.
    if (old && process.getuid?.() === 0) fchownSync(file, old.uid, old.gid);
    fchmodSync(file, mode);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
  renameSync(draftOf(target), target);
  syncFolder(dirname(target));
}

/** Removes what an interrupted `replaceFile` left behind. */
export function discardDraft(target: string): void {
  if (existsSync(draftOf(target))) rmSync(draftOf(target));
}

/** The folders above a file, innermost first. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    const isFolder = existsSync(folder) && lstatSync(folder).isDirectory();
    if (isFolder && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

function draftOf(target: string): string {
  return join(dirname(target), `.${basename(target)}.aac-draft`);
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = openSync(folder, 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}
