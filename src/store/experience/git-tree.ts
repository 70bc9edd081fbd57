import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Reusable } from './look-up.js';
import type { Tree } from './records.js';

/** Git, at the top of a repository. */
export interface GitCalls {
  with(variables: Record<string, string>): GitCalls;
  line(args: readonly string[]): Promise<string>;
  fields(args: readonly string[]): Promise<string[]>;
  attempt(args: readonly string[], options: { input: string; encoding: 'latin1' }): Promise<{ exitCode: number }>;
}

/** The files of a commit. A stored path is only ever a key into this listing. */
export async function readTree(git: GitCalls, commit: string): Promise<Tree> {
  const [id, entries] = await Promise.all([
    git.line(['rev-parse', `${commit}^{tree}`]),
    git.fields(['ls-tree', '-r', '-z', '--full-tree', commit]),
  ]);
  const hashes = new Map<string, string>();
  for (const entry of entries) {
    const tab = entry.indexOf('\t');
    hashes.set(entry.slice(tab + 1), entry.slice(entry.lastIndexOf(' ', tab) + 1, tab));
  }
  return { id, hashOf: (path) => hashes.get(path) ?? null };
}

/**
 * The ID of the tree that a stored patch makes of a commit. The patch goes into a throwaway index under `scratch`, so it
 * writes no file. There is no tree if git refuses the patch, or if it changes a file that its record does not name.
 */
export async function patchedTree(
  git: GitCalls,
  commit: string,
  { patch, changed }: Pick<Reusable, 'patch' | 'changed'>,
  scratch: string,
): Promise<string | undefined> {
  const index = join(scratch, `index-${randomUUID()}`);
  const own = git.with({ GIT_INDEX_FILE: index });
  try {
    await own.line(['read-tree', commit]);
    const apply = ['apply', '--cached', '--whitespace=nowarn', '--no-ignore-whitespace', '-'];
    const { exitCode } = await own.attempt(apply, { input: patch.toString('latin1'), encoding: 'latin1' });
    if (exitCode !== 0) return undefined;
    const tree = await own.line(['write-tree']);
    const touched = await own.fields(['diff-tree', '-r', '-z', '--name-only', '--no-renames', commit, tree]);
    const named = new Set(changed);
    return touched.every((path) => named.has(path)) ? tree : undefined;
  } finally {
    rmSync(index, { force: true });
  }
}
