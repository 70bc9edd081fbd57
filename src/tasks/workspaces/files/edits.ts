import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { posix } from 'node:path';
import { onDisk, pathsIn, statsAt } from './disk.js';
import { ancestry, FILE, FOLDER, kindOf, LINK, PERMISSIONS, parentOf, recordedMode } from './entries.js';
import { mergeLines } from './merge-lines.js';

/** Always this name, so that going on after a kill clears it away. */
const DRAFT = '.aac-draft';
const NO_BYTES = Buffer.alloc(0);
const CONFLICT = 'conflict';

/** A link's bytes are its target, and a folder has none. */
export interface Content {
  mode: number;
  bytes: Buffer;
}

/** A change to one raw path. */
export interface Edit {
  path: string;
  from?: Content;
  to?: Content;
}

export interface Fit {
  /** What to write. Each starts from what is on the disk. */
  steps: Edit[];
  /** Paths that hold something which the edits would destroy. No step touches them. */
  conflicts: string[];
}

/** Merges edits with a folder as it is now, and writes nothing. An edit that is there already needs no step. */
export function fitEdits(root: string, edits: readonly Edit[]): Fit {
  const steps = new Map<string, Edit>();
  const conflicts = new Set<string>();
  const removed = new Map(edits.filter(({ to }) => !to).map(({ path }) => [path.toLowerCase(), path]));
  for (const { path, from, to } of edits) {
    // Where the disk ignores case, a file that is renamed from `a` to `A` seems to be at `A` already.
    const twin = from ? undefined : removed.get(path.toLowerCase());
    const isTwin = twin !== undefined && statsAt(root, twin)?.ino === statsAt(root, path)?.ino;
    const now = isTwin || obstacleTo(root, path) !== undefined ? undefined : contentAt(root, path);
    const merged = mergeContent(from, now, to);
    if (merged === CONFLICT) conflicts.add(path);
    else if (!isSameContent(now, merged)) steps.set(path, { path, from: now, to: merged });
  }

  const goesAway = (path: string): boolean => {
    const step = steps.get(path);
    return step !== undefined && (kindOf(step.from) !== FOLDER || pathsIn(root, path).every(goesAway));
  };
  for (const { path, from, to } of steps.values()) {
    const obstacle = to && obstacleTo(root, path);
    const isBlocked = obstacle !== undefined && !goesAway(obstacle);
    const losesContents = kindOf(from) === FOLDER && kindOf(to) !== FOLDER && !goesAway(path);
    if (isBlocked || losesContents) steps.delete(path);
    // A folder that still holds something simply stays.
    if (isBlocked || (losesContents && to)) conflicts.add(obstacle ?? path);
  }
  return { steps: [...steps.values()], conflicts: [...conflicts] };
}

/** No file is ever half written, and if one cannot be written, the others are put back. */
export function writeSteps(root: string, steps: readonly Edit[]): void {
  const sorted = steps.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const changesKind = ({ from, to }: Edit): boolean => !to || (kindOf(from) === FOLDER) !== (kindOf(to) === FOLDER);
  const removals = sorted.filter((step) => step.from && changesKind(step)).map(({ path, from }) => ({ path, from }));
  const writes = sorted.filter(({ to }) => to).map((step) => (changesKind(step) ? { ...step, from: undefined } : step));
  const done: Edit[] = [];
  try {
    for (const step of [...removals.reverse(), ...writes]) {
      writeStep(root, step);
      done.unshift(step);
    }
  } catch (error) {
    for (const step of reversed(done)) writeStep(root, step);
    throw error;
  }
}

export function reversed(edits: readonly Edit[]): Edit[] {
  return edits.map(({ path, from, to }) => ({ path, from: to, to: from }));
}

/** What `ours` becomes through the change from `from` to `to`. */
export function mergeContent(
  from: Content | undefined,
  ours: Content | undefined,
  to: Content | undefined,
): Content | undefined | typeof CONFLICT {
  if (from && ours && to && kindOf(from) === kindOf(ours) && kindOf(ours) === kindOf(to)) {
    const bytes = mergeLines(from.bytes, ours.bytes, to.bytes);
    const changedBits = from.mode ^ to.mode;
    return bytes ? { bytes, mode: (ours.mode & ~changedBits) | (to.mode & changedBits) } : CONFLICT;
  }
  if (hasSameBytes(ours, to)) return ours;
  return hasSameBytes(ours, from) ? to : CONFLICT;
}

function hasSameBytes(a: Content | undefined, b: Content | undefined): boolean {
  return a && b ? kindOf(a) === kindOf(b) && a.bytes.equals(b.bytes) : a === b;
}

function isSameContent(a: Content | undefined, b: Content | undefined): boolean {
  return a?.mode === b?.mode && hasSameBytes(a, b);
}

/** A file or a link in the place of a folder that leads to the path. Nothing is read or written through a link. */
function obstacleTo(root: string, path: string): string | undefined {
  return ancestry(parentOf(path)).find((step) => step !== '' && statsAt(root, step)?.isDirectory() === false);
}

function contentAt(root: string, path: string): Content | undefined {
  const [stats, place] = [statsAt(root, path), onDisk(root, path)];
  if (stats === undefined) return undefined;
  const bytes = stats.isFile()
    ? readFileSync(place)
    : stats.isSymbolicLink()
      ? readlinkSync(place, 'buffer')
      : NO_BYTES;
  return { mode: recordedMode(stats.mode), bytes };
}

function writeStep(root: string, { path, from, to }: Edit): void {
  const place = onDisk(root, path);
  if (to) mkdirSync(onDisk(root, kindOf(to) === FOLDER ? path : parentOf(path)), { recursive: true });
  if (to === undefined) (kindOf(from) === FOLDER ? rmdirSync : unlinkSync)(place);
  else if (kindOf(to) === FOLDER || hasSameBytes(from, to)) chmodSync(place, to.mode & PERMISSIONS);
  else replaceEntry(place, onDisk(root, posix.join(parentOf(path), DRAFT)), to);
}

/** Unlike `writeAtomically`, this replaces a link instead of following it, and takes any name. */
function replaceEntry(place: string | Buffer, draft: string | Buffer, to: Content): void {
  rmSync(draft, { force: true });
  try {
    if (kindOf(to) === LINK) symlinkSync(to.bytes, draft);
    else writeFileSync(draft, to.bytes, { mode: 0o600, flag: 'wx' });
    if (kindOf(to) === FILE) chmodSync(draft, to.mode & PERMISSIONS);
    renameSync(draft, place);
  } finally {
    rmSync(draft, { force: true });
  }
}
