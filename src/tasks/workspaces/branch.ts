import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as quoteForShell } from 'shlex';
import { SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { gitAt } from './base.js';
import { exactPatch, treeOf } from './changes.js';
import { pathText } from './files/disk.js';
import { mergeContent } from './files/edits.js';
import {
  type Difference,
  differences,
  type Entry,
  FILE,
  gitMode,
  isBlob,
  isSameToGit,
  kindOf,
  usualMode,
} from './files/entries.js';
import { type Git, quotePath, RAW } from './git.js';
import type { Base, Kept, SiteOptions } from './site.js';
import type { Snapshots } from './snapshots.js';

/**
 * Puts a commit's change on a branch, on top of the user's HEAD. What cannot be told apart from their uncommitted or
 * private files stays off it, and then a patch has the whole change.
 */
export async function keepOnBranch(
  snapshots: Snapshots,
  given: SiteOptions,
  commit: string,
  name = shortId(given.task),
): Promise<Kept> {
  const { original = given.base.commit, tips = [] } = given.base.builtOn ?? {};
  const options = { ...given, base: { ...given.base, commit: original } };
  const { base, env } = options;
  const users = gitAt(base, env);
  const { changes, restsOn } = await changesToHead(snapshots, options, commit);
  const message = await snapshots.git.line(['log', '-1', '--no-show-signature', '--format=%B', commit]);
  const whole = await snapshots.writeCommit(base.head, changes, message.trim());
  const parents = tips.flatMap((parent) => ['-p', parent]);
  const tip =
    tips.length === 0
      ? whole
      : await snapshots.git.line(['commit-tree', '--no-gpg-sign', ...parents, `${whole}^{tree}`], { input: message });
  // The user may have deleted a need's branch, and its commits with it.
  const known = await users.run(['cat-file', '--batch-check=^%(objectname)'], {
    input: [base.head ?? [], tips].flat().join('\n'),
  });
  const input = `${tip}\n${known.replace(/^.* missing\n/gm, '')}`;
  const pack = await snapshots.git.bytes(['pack-objects', '--revs', '--stdout', '--quiet'], { input });
  await users.run(['unpack-objects', '-q'], { input: pack });
  const branch = await nameBranch(users, name, tip);
  const patch = restsOn.length > 0 ? await keepAsPatch(snapshots, options, commit) : {};
  return {
    branch,
    tip,
    take_command: `git merge ${branch}`,
    ...patch,
    rests_on: base.isDirty || restsOn.length > 0 ? restsOn.map(pathText) : undefined,
  };
}

/** Deletes a branch that aac made, unless the user has moved it or is on it. */
export async function dropBranch(git: Git, branch: string, tip: string): Promise<boolean> {
  const { stdout } = await git.attempt(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
  return stdout.trim() === tip && (await git.attempt(['branch', '-D', branch])).exitCode === 0;
}

export async function keepAsPatch(
  { git }: Snapshots,
  { base, folder }: SiteOptions,
  commit: string,
  from = base.commit,
): Promise<Kept> {
  const patch = join(folder, `${shortId(await treeOf(git, commit))}.patch`);
  writeFileSync(patch, await exactPatch(git, from, commit), { mode: 0o600 });
  // Below the top of a repository, git would skip the rest of the patch.
  return { patch, take_command: quoteForShell(['git', ...(base.prefix ? ['-C', base.root] : []), 'apply', patch]) };
}

async function changesToHead(
  snapshots: Snapshots,
  options: SiteOptions,
  commit: string,
): Promise<{ changes: Difference[]; restsOn: string[] }> {
  const { base } = options;
  const [head, before] = [await snapshots.filesOf(base.head), await snapshots.filesOf(base.commit)];
  const all = differences(before, await snapshots.filesOf(commit)).filter(({ from, to }) => !isSameToGit(from, to));
  const renamed = await usersFilesRenamed(snapshots, base, commit);
  const published = new Set([...head.values()].map(({ id }) => id));
  const clean = await cleaner(
    snapshots,
    options,
    all.flatMap(({ from, to }) => [from, to]),
  );
  const [changes, restsOn]: [Difference[], string[]] = [[], []];
  for (const { path, ...change } of all) {
    const [committed, from, to] = [head.get(path), change.from, change.to].map((each) =>
      isBlob(each) ? each : undefined,
    );
    const isSecret = !from && to && !published.has(to.id) && (renamed.has(path) || isPrivate(to));
    if (isSecret || (from && !committed)) {
      restsOn.push(path);
      continue;
    }
    const old = from && (await clean(path, from));
    // A file that was committed before its rule came keeps its line ends, as it does with `git add`.
    const escapesRules = from?.id === committed?.id && old?.id !== from?.id;
    let entry = to && (escapesRules ? to : await clean(path, to));
    if (!escapesRules && old?.id !== committed?.id) {
      restsOn.push(path);
      const contentOf = await snapshots.read([old, committed, entry]);
      const merged = old && entry && mergeContent(contentOf(old), contentOf(committed), contentOf(entry));
      if (merged === 'conflict') continue;
      if (merged) entry = await snapshots.store(merged);
    }
    const keepsMode =
      from && to && committed && gitMode(from.mode) === gitMode(to.mode) && kindOf(from) === kindOf(committed);
    changes.push({ path, from: committed, to: entry && keepsMode ? { ...entry, mode: committed.mode } : entry });
  }
  return { changes, restsOn };
}

/** The new files that are the user's uncommitted ones under another name: copied as they are, or renamed and edited. */
async function usersFilesRenamed(
  snapshots: Snapshots,
  { head, commit: base }: Base,
  commit: string,
): Promise<Set<string>> {
  const [committed, before, after] = await Promise.all([
    snapshots.filesOf(head),
    snapshots.filesOf(base),
    snapshots.filesOf(commit),
  ]);
  const uncommitted = new Map(
    differences(committed, before).flatMap(({ path, from, to }) =>
      isBlob(to) && from?.id !== to.id ? [[path, to.id]] : [],
    ),
  );
  const ids = new Set(uncommitted.values());
  ids.delete(await snapshots.git.line(['hash-object', '--stdin']));
  const found = new Set(
    differences(before, after).flatMap(({ path, from, to }) => (!from && to && ids.has(to.id) ? path : [])),
  );
  const renames = await snapshots.git.fields(
    ['diff-tree', '-r', '-z', '-M', '--name-status', '--diff-filter=R', base, commit],
    RAW,
  );
  for (let at = 0; at < renames.length; at += 3)
    if (uncommitted.has(renames[at + 1] ?? '')) found.add(renames[at + 2] ?? '');
  return found;
}

/** Gives a file as the user's `git add` would store it: encrypted, as a pointer, or with other line ends. */
async function cleaner(
  snapshots: Snapshots,
  { base, env }: SiteOptions,
  entries: readonly (Entry | undefined)[],
): Promise<(path: string, entry: Entry) => Promise<Entry>> {
  const contentOf = await snapshots.read(entries);
  const git = gitAt(base, env).with({
    GIT_OBJECT_DIRECTORY: join(base.snapshots, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: base.objects && quotePath(base.objects),
  });
  return async (path, entry) => {
    if (kindOf(entry) !== FILE) return entry;
    const input = contentOf(entry)?.bytes;
    return { ...entry, id: await git.line(['hash-object', '-w', '--stdin', `--path=${pathText(path)}`], { input }) };
  };
}

function isPrivate({ mode }: Entry): boolean {
  return (mode & 0o077) === 0 && mode !== usualMode(mode);
}

/** A branch named `aac` leaves no room for `aac/…`, and a resumed task may have left a branch before. */
async function nameBranch(git: Git, id: string, commit: string): Promise<string> {
  for (const branch of [`aac/${id}`, `aac-${id}`, `aac-${id}-${shortId(commit)}`]) {
    if ((await git.attempt(['branch', '--no-track', branch, commit])).exitCode === 0) return branch;
    if ((await git.attempt(['diff-tree', '--quiet', `refs/heads/${branch}`, commit, '--'])).exitCode === 0)
      return branch;
  }
  throw new SetupError(`cannot make a branch for the result; it is the commit ${commit}`);
}
