import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  statSync,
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
