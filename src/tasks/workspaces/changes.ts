import { redact } from '../../system/redaction/redact.js';
import type { Git } from './git.js';

const KEPT_DIFF = 64 * 1024;
const NO_USER_FORMATS = ['--no-renames', '--no-ext-diff', '--no-textconv'];

export interface ChangedFile {
  /** From the top of the repository, with forward slashes. */
  path: string;
  /** Added and removed. A binary file has none. */
  lines: number;
}

export async function changedFiles(git: Git, from: string, to: string): Promise<ChangedFile[]> {
  const rows = await git.fields(['diff-tree', '-r', '-z', '--numstat', ...NO_USER_FORMATS, from, to]);
  return rows.map((row) => {
    const [added, removed, ...path] = row.split('\t');
    return { path: path.join('\t'), lines: (Number(added) || 0) + (Number(removed) || 0) };
  });
}

/** For people: binary files are only named. */
export function readableDiff(git: Git, from: string, to: string): Promise<string> {
  return git.run(['diff-tree', '-r', '-p', ...NO_USER_FORMATS, from, to]);
}

/** A diff as it is stored: redacted, and cut when it is long. Null when nothing differs. */
export async function keptDiff(git: Git, from: string, to: string): Promise<string | null> {
  const diff = await readableDiff(git, from, to);
  return redact(diff.slice(0, KEPT_DIFF)) + (diff.length > KEPT_DIFF ? '\n[cut]\n' : '') || null;
}

/** For `git apply`: every byte of every file. */
export async function exactPatch(git: Git, from: string, to: string): Promise<Buffer> {
  const args = ['diff-tree', '-r', '-p', '--binary', '--full-index', ...NO_USER_FORMATS, from, to];
  return Buffer.from(await git.run(args, { encoding: 'latin1' }), 'latin1');
}

/** A file's text at a commit, if it is there. */
export async function fileAt(git: Git, commit: string, path: string): Promise<string | undefined> {
  const { exitCode, stdout } = await git.attempt(['cat-file', 'blob', `${commit}:${path}`]);
  return exitCode === 0 ? stdout : undefined;
}

/** A commit of a tree, or `parent` itself when nothing differs. */
export async function commitTree(git: Git, tree: string, parent: string, message: string): Promise<string> {
  if (tree === (await treeOf(git, parent))) return parent;
  return git.line(['commit-tree', '--no-gpg-sign', '-p', parent, tree], { input: `${message.replaceAll('\0', '')}\n` });
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.line(['rev-parse', `${commit}^{tree}`]);
}
