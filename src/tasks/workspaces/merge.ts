import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { treeOf } from './changes.js';
import { pathText } from './files/disk.js';
import { type Content, mergeContent } from './files/edits.js';
import {
  ancestry,
  differences,
  type Entry,
  FILE,
  FOLDER,
  isBlob,
  isSame,
  kindOf,
  parentOf,
  setEntry,
} from './files/entries.js';
import { RAW } from './git.js';
import type { Snapshots } from './snapshots.js';

/** With no time of its own, the same merge is the same commit in every process. */
const TIMELESS = { GIT_AUTHOR_DATE: '2000-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2000-01-01T00:00:00Z' };

export interface Side {
  name: string;
  commit: string;
}

export interface Merge {
  /** Both sides' changes, and ours where they conflict. It is one of the two if that holds the other already. */
  commit: string;
  /** The same with conflict markers. */
  marked: string;
  conflicts: string[];
}

/** Merges two commits of the snapshots. `scratch` is a folder for temporary files. */
export async function mergeCommits(snapshots: Snapshots, ours: Side, theirs: Side, scratch: string): Promise<Merge> {
  const base = ours.commit === theirs.commit ? ours.commit : await commonAncestor(snapshots, ours, theirs, scratch);
  const later = base === theirs.commit ? ours.commit : base === ours.commit ? theirs.commit : undefined;
  if (later) return { commit: later, marked: later, conflicts: [] };

  const files = new Map(await snapshots.filesOf(ours.commit));
  const changes = differences(await snapshots.filesOf(base), await snapshots.filesOf(theirs.commit));
  const contested = changes.filter(
    ({ path, from, to }) => !isSame(files.get(path), from) && !isSame(files.get(path), to),
  );
  const contentOf = await snapshots.read(contested.flatMap(({ path, from, to }) => [from, files.get(path), to]));
  const conflicts = new Map<string, Entry | undefined>();
  const isInTheWay = (path: string): boolean => ancestry(parentOf(path)).some((step) => isBlob(files.get(step)));
  const holdsFiles = (folder: string): boolean => [...files.keys()].some((path) => path.startsWith(`${folder}/`));
  // What a folder holds goes before the folder.
  const removals = changes.filter(({ to }) => !to).reverse();
  for (const change of [...removals, ...changes.filter(({ to }) => to)]) {
    const { path, from, to } = change;
    const own = files.get(path);
    const staysFolder = kindOf(own) === FOLDER && kindOf(to) !== FOLDER && holdsFiles(path);
    if (staysFolder || (to && isInTheWay(path))) {
      if (isBlob(to)) conflicts.set(path, undefined);
    } else if (!contested.includes(change)) setEntry(files, path, to);
    else {
      const merged = mergeContent(contentOf(from), contentOf(own), contentOf(to));
      if (merged !== 'conflict') setEntry(files, path, merged && (await snapshots.store(merged)));
      else if (kindOf(to) === FOLDER && own === undefined) setEntry(files, path, to);
      else {
        const text = await markConflict(snapshots, [ours, theirs], [own, from, to].map(contentOf), scratch);
        conflicts.set(path, text ? await snapshots.store(text) : (own ?? to));
      }
    }
  }

  const tree = await treeOf(snapshots.git, await snapshots.commit(ours.commit, files, 'Merge'));
  const parents = ['-p', ours.commit, '-p', theirs.commit];
  const commit = await snapshots.git
    .with(TIMELESS)
    .line(['commit-tree', '--no-gpg-sign', ...parents, '-m', 'Merge', tree]);
  snapshots.describe(commit, files);
  const withMarkers = new Map(files);
  for (const [path, entry] of conflicts) if (entry) setEntry(withMarkers, path, entry);
  const marked = await snapshots.commit(commit, withMarkers, 'Conflicts');
  return { commit, marked, conflicts: [...conflicts.keys()].map(pathText) };
}

/** Two sides that have each merged the same work have several, and then it is their merge. */
async function commonAncestor(snapshots: Snapshots, ours: Side, theirs: Side, scratch: string): Promise<string> {
  const [first = '', ...others] = (await snapshots.git.line(['merge-base', '--all', ours.commit, theirs.commit])).split(
    '\n',
  );
  let commit = first;
  for (const other of others)
    ({ commit } = await mergeCommits(snapshots, { name: '', commit }, { name: '', commit: other }, scratch));
  return commit;
}

/** The versions are ours, the original and theirs. Only two files of text can be marked. */
async function markConflict(
  { git }: Snapshots,
  [ours, theirs]: [Side, Side],
  versions: (Content | undefined)[],
  scratch: string,
): Promise<Content | undefined> {
  const [own, , other] = versions;
  if (!own || kindOf(own) !== FILE || kindOf(other) !== FILE) return undefined;
  const folder = mkdtempSync(join(scratch, 'merge-'));
  try {
    const paths = versions.map((content, index) => {
      writeFileSync(join(folder, String(index)), content?.bytes ?? '');
      return join(folder, String(index));
    });
    const labels = [ours.name, 'before', theirs.name].flatMap((label) => ['-L', label]);
    const { stdout } = await git.attempt(['merge-file', '--stdout', ...labels, ...paths], RAW);
    return stdout === '' ? undefined : { mode: own.mode, bytes: Buffer.from(stdout, 'latin1') };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
