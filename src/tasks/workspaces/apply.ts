import { chmodSync, lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../system/setup-error.js';
import type { Git } from './git.js';
import type { Application } from './site.js';
import { ancestry, commitTree, type Folder, withSnapshot } from './snapshot.js';

const EXECUTABLE = 0o100;

/** Merges the changes from `base` to `commit` into a folder as it is now. On any conflict no file is touched. */
export function applyCommit(folder: Folder, base: string, commit: string): Promise<Application> {
  return withSnapshot(folder, async (tree, git) => {
    const current = await commitTree(git, tree, base, 'Edits made meanwhile');
    const target = current === base ? commit : await mergedTree(folder, base, current, commit);
    const reason = target === undefined ? 'it conflicts with edits made meanwhile' : await moveFiles(git, tree, target);
    return reason === undefined ? { applied: true, merged: current !== base } : { applied: false, reason };
  });
}

/** Changes the files that differ between two trees. `git`'s index must match `from`. Gives the reason if it cannot. */
export async function moveFiles(git: Git, from: string, to: string): Promise<string | undefined> {
  const paths = (filter: string): Promise<string[]> =>
    git.fields(['diff-tree', '-r', '-z', '--no-renames', '--name-only', `--diff-filter=${filter}`, from, to]);
  const [added, deleted, modified] = await Promise.all([paths('A'), paths('D'), paths('M')]);
  const blocked = await obstacleTo(git, added, new Set(deleted));
  if (blocked !== undefined) return `it would overwrite ${blocked}, which git ignores`;

  const before = modified.map((path) => [join(git.cwd, path), entryAt(join(git.cwd, path))] as const);
  const { exitCode, stderr } = await git.attempt(['read-tree', '-m', '-u', from, to]);
  if (exitCode !== 0) return stderr.trim();
  // Git knows only whether a file is executable, and would open a private one to all.
  for (const [path, old] of before) {
    const now = entryAt(path);
    if (!old?.isFile() || !now?.isFile()) continue;
    const executeBits = now.mode & EXECUTABLE ? (old.mode & 0o444) >> 2 : 0;
    chmodSync(path, (old.mode ^ now.mode) & EXECUTABLE ? (old.mode & ~0o111) | executeBits : old.mode);
  }
  return undefined;
}

async function mergedTree(folder: Folder, base: string, ours: string, theirs: string): Promise<string | undefined> {
  const { exitCode, stdout } = await folder.git.attempt(['merge-tree', '--write-tree', ours, theirs]);
  if (exitCode <= 1) return exitCode === 0 ? stdout.trim() : undefined;
  // Git before 2.38 cannot merge lines without a working tree, but it can merge whole files.
  const git = folder.git.with({ GIT_INDEX_FILE: join(folder.scratch, `index-${ours}`) });
  await git.run(['read-tree', '-i', '-m', '--aggressive', base, ours, theirs]);
  return (await git.attempt(['write-tree'])).stdout.trim() || undefined;
}

/** Git overwrites ignored files without asking. */
async function obstacleTo(
  git: Git,
  added: readonly string[],
  deleted: ReadonlySet<string>,
): Promise<string | undefined> {
  for (const path of added) {
    const steps = ancestry(path);
    const first = steps.find((step) => !entryAt(join(git.cwd, step))?.isDirectory());
    if (first !== undefined && !deleted.has(first) && entryAt(join(git.cwd, first))) return first;
    // A folder is to become a file.
    const [inside] =
      first === undefined ? await git.fields(['ls-files', '-z', '--others', '--', `:(literal)${path}`]) : [];
    if (inside !== undefined) return inside;
  }
  return undefined;
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
