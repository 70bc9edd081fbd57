import { type Content, mergeContent } from './files/edits.js';
import { differences, type Entry, FILE, type Files, isBlob, isSameToGit, kindOf, setEntry } from './files/entries.js';
import { linesOf } from './files/merge-lines.js';
import type { Snapshots } from './snapshots.js';

export interface Versions {
  /** What the user has committed, and what they have on the disk. */
  head: Files;
  base: Files;
  /** The workspace around the agent's turn. */
  before: Files;
  after: Files;
}

export interface Rescue {
  files: Files;
  /** Where the user's work is back. */
  restored: string[];
  /** Those of them where the agent's own edit did not fit with that work, and had to give way. */
  displaced: string[];
}

/** Puts the user's uncommitted work back into the files that have lost it, and keeps the agent's edits beside it. */
export async function rescueWork(snapshots: Snapshots, { head, base, before, after }: Versions): Promise<Rescue> {
  const changes = differences(before, after);
  const moved = new Set(changes.flatMap(({ from, to }) => (from ? [] : (to?.id ?? []))));
  const suspects = changes
    .filter(({ path, from, to }) => !isSameToGit(from, to) && !isSameToGit(head.get(path), base.get(path)))
    .filter(({ from, to }) => to !== undefined || !moved.has(from?.id ?? ''));
  const contentOf = await snapshots.read(suspects.flatMap(({ path, to }) => [head.get(path), base.get(path), to]));
  const files = new Map(after);
  const rescue: Rescue = { files, restored: [], displaced: [] };
  for (const { path, from, to } of suspects) {
    const [committed, users] = [head.get(path), base.get(path)].map((entry) => (isBlob(entry) ? entry : undefined));
    if (!users && !committed) continue;
    let entry: Entry | undefined = from;
    if (isBlob(to) && !isSameToGit(to, committed) && !(await snapshots.isFromHistory(to))) {
      const [old, mine, theirs] = [committed, users, to].map(contentOf);
      if (holdsWork(old, mine, theirs)) continue;
      const merged = mergeContent(old, mine, theirs);
      if (typeof merged === 'object') entry = await snapshots.store({ ...merged, mode: mine?.mode ?? merged.mode });
      else rescue.displaced.push(path);
    }
    setEntry(files, path, entry);
    rescue.restored.push(path);
  }
  return rescue;
}

/** Git takes back all of a file's uncommitted lines at once. If some are there, the others went by the agent's edit. */
function holdsWork(committed: Content | undefined, users: Content | undefined, agents: Content | undefined): boolean {
  if (kindOf(users) !== FILE || kindOf(agents) !== FILE || users?.bytes.includes(0)) return false;
  const linesIn = (content: Content | undefined): Set<string> =>
    new Set(content && linesOf(content.bytes).filter((line) => line.trim() !== ''));
  const [old, mine, theirs] = [linesIn(committed), linesIn(users), linesIn(agents)];
  const added = [...mine].filter((line) => !old.has(line));
  if (added.length > 0) return added.some((line) => theirs.has(line));
  return [...old].some((line) => !mine.has(line) && !theirs.has(line));
}
