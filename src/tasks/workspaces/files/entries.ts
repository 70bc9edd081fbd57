/** What lies at a path. `mode` has the kind and all permissions, and `id` is git's name for the bytes. */
export interface Entry {
  mode: number;
  id: string;
}

/** Files, links, folders and submodules, by raw path. */
export type Files = ReadonlyMap<string, Entry>;

export interface Difference {
  path: string;
  from?: Entry;
  to?: Entry;
}

export const [FILE, LINK, FOLDER, SUBMODULE] = [0o100000, 0o120000, 0o040000, 0o160000];
export const PERMISSIONS = 0o777;
const [KIND, EXECUTABLE] = [0o170000, 0o100];
const UMASK = process.umask();

export function kindOf(entry: { mode: number } | undefined): number | undefined {
  return entry && entry.mode & KIND;
}

/** Whether it has bytes. */
export function isBlob(entry: Entry | undefined): entry is Entry {
  return kindOf(entry) === FILE || kindOf(entry) === LINK;
}

/** The part of a mode on disk that is recorded. A folder must stay open to its owner, or it could not be filled. */
export function recordedMode(mode: number): number {
  const kind = mode & KIND;
  return kind === LINK ? LINK : kind | (mode & PERMISSIONS) | (kind === FOLDER ? 0o700 : 0);
}

/** Git knows only whether a file is executable. */
export function gitMode(mode: number): number {
  return (mode & KIND) === FILE ? FILE | (mode & EXECUTABLE ? 0o755 : 0o644) : mode & KIND;
}

/** The mode that such an entry has when it is newly made. */
export function usualMode(mode: number): number {
  const kind = mode & KIND;
  if (kind !== FILE && kind !== FOLDER) return kind;
  return kind | ((kind === FOLDER || mode & EXECUTABLE ? 0o777 : 0o666) & ~UMASK);
}

/** Git and many editors make a file anew, with the usual mode. That must not open a private one to all. */
export function keptMode(before: number | undefined, now: number): number {
  if (before === undefined || (before & KIND) !== (now & KIND) || now !== usualMode(now)) return now;
  if (gitMode(before) === gitMode(now)) return before;
  return (before & ~0o111) | (now & EXECUTABLE ? (before & 0o444) >> 2 : 0);
}

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Whether git would see no difference. It has no entry for a folder. */
export function isSameToGit(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.id && b?.id ? a.id === b.id && gitMode(a.mode) === gitMode(b.mode) : !a?.id && !b?.id;
}

export function differences(before: Files, after: Files): Difference[] {
  const found: Difference[] = [];
  if (before === after) return found;
  for (const [path, from] of before) if (!after.has(path)) found.push({ path, from });
  for (const [path, to] of after) if (!isSame(before.get(path), to)) found.push({ path, from: before.get(path), to });
  return found;
}

/** Adds an entry after the folders that lead to it, or removes one. */
export function setEntry(files: Map<string, Entry>, path: string, entry: Entry | undefined): void {
  if (entry === undefined) return void files.delete(path);
  const parent = parentOf(path);
  if (parent !== '' && kindOf(files.get(parent)) !== FOLDER) setEntry(files, parent, folderEntry());
  files.set(path, entry);
}

export function folderEntry(mode = usualMode(FOLDER)): Entry {
  return { mode, id: '' };
}

export function emptyFolders(files: Files): string[] {
  const parents = new Set<string>();
  for (const path of files.keys()) parents.add(parentOf(path));
  return pathsOfKind(files, FOLDER).filter((path) => !parents.has(path));
}

export function pathsOfKind(files: Files, kind: number): string[] {
  const paths: string[] = [];
  for (const [path, entry] of files) if (kindOf(entry) === kind) paths.push(path);
  return paths;
}

/** Empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function ancestry(path: string): string[] {
  return path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}
