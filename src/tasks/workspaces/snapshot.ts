import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git.js';

const RAW = { encoding: 'latin1' } as const;

export interface Folder {
  /** Runs at the top of the folder. */
  git: Git;
  /** Says which files are tracked. It is only read. */
  index: string;
  /** Where its copy goes. */
  scratch: string;
  /** Untracked files and folders that are no part of the work. */
  leftOut: readonly string[];
}

/** Stores a folder's files as a tree. `use` gets it with a git whose throwaway index matches the files. */
export async function withSnapshot<Result>(
  folder: Folder,
  use: (tree: string, git: Git) => Promise<Result>,
): Promise<Result> {
  const copy = join(folder.scratch, `index-${randomUUID()}`);
  const git = folder.git.with({ GIT_INDEX_FILE: copy });
  try {
    if (existsSync(folder.index)) copyIndex(folder.index, copy);
    await revealHiddenEdits(git);
    await git.run(['add', '--update']);
    const leftOut = new Set(folder.leftOut.map((path) => Buffer.from(path).toString('latin1')));
    const untracked = await git.fields(['ls-files', '-z', '--others', '--exclude-standard'], RAW);
    // A name that ends in a slash is a repository of its own.
    const files = untracked.filter((path) => !path.endsWith('/') && !ancestry(path).some((part) => leftOut.has(part)));
    await updateIndex(git, ['--add', '--remove', '--replace'], files);
    return await use(await git.line(['write-tree']), git);
  } finally {
    rmSync(copy, { force: true });
  }
}

/** A commit of a folder's files on top of `parent`, or `parent` itself when nothing differs. */
export function commitFolder(folder: Folder, parent: string | undefined, message: string): Promise<string> {
  return withSnapshot(folder, (tree, git) => commitTree(git, tree, parent, message));
}

export async function commitTree(git: Git, tree: string, parent: string | undefined, message: string): Promise<string> {
  if (parent !== undefined && tree === (await treeOf(git, parent))) return parent;
  const input = `${message.replaceAll('\0', '')}\n`;
  return git.line(['commit-tree', '--no-gpg-sign', ...(parent === undefined ? [] : ['-p', parent]), tree], { input });
}

export async function overlayCommit(
  git: Git,
  scratch: string,
  onto: string,
  from: string,
  paths: readonly string[],
): Promise<string> {
  const index = join(scratch, `index-${randomUUID()}`);
  const own = git.with({ GIT_INDEX_FILE: index });
  const wanted = new Set(paths);
  const rows = (await git.fields(['ls-tree', '-r', '-z', from])).filter((row) =>
    wanted.has(row.slice(row.indexOf('\t') + 1)),
  );
  const input = [...paths.map((path) => `0 ${'0'.repeat(onto.length)}\t${path}`), ...rows]
    .map((row) => `${row}\0`)
    .join('');
  try {
    await own.run(['read-tree', onto]);
    await own.run(['update-index', '-z', '--index-info'], { input });
    return await commitTree(git, await own.line(['write-tree']), onto, 'Overlay');
  } finally {
    rmSync(index, { force: true });
  }
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.line(['rev-parse', `${commit}^{tree}`]);
}

/** Git looks again at files that are no older than the index, so a copy must not look newer than the original. */
export function copyIndex(from: string, to: string): void {
  const seconds = Math.floor(statSync(from).mtimeMs / 1000);
  copyFileSync(from, to);
  utimesSync(to, seconds, seconds);
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function ancestry(path: string): string[] {
  return path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}

/** Edits under `assume-unchanged` or `skip-worktree` are uncommitted work too. */
async function revealHiddenEdits(git: Git): Promise<void> {
  const entries = await git.fields(['ls-files', '-z', '-v'], RAW);
  const tagged = (tag: RegExp): string[] => entries.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  const isOnDisk = (path: string): boolean => existsSync(join(git.cwd, Buffer.from(path, 'latin1').toString()));
  await updateIndex(git, ['--no-assume-unchanged'], tagged(/^[hs]/));
  await updateIndex(git, ['--no-skip-worktree'], tagged(/^s/i).filter(isOnDisk));
}

async function updateIndex(git: Git, flags: readonly string[], paths: readonly string[]): Promise<void> {
  if (paths.length > 0)
    await git.run(['update-index', ...flags, '-z', '--stdin'], { ...RAW, input: `${paths.join('\0')}\0` });
}
