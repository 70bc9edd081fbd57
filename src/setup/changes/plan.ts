import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { realTarget } from './files.js';
import { ChangeRefused } from './refusal.js';

/** Text is UTF-8. `null` means that the file does not exist. */
export type Content = Buffer | string | null;

export interface FileChange {
  path: string;
  /** What the planner read. The plan is refused if the file holds anything else. */
  before: Content;
  after: Content;
  /** For a new file; an existing one keeps its mode. Default: 0o600. */
  mode?: number;
  /** Throws on text that its reader would reject. Runs on the plan, and again on what reached the disk. */
  parse?: (text: string) => unknown;
  /** Kept in the record, to tell later which part of the file is aac's. It must hold no secret. */
  note?: string;
  /** The file is no longer aac's afterwards. A deletion implies it. */
  release?: boolean;
}

export interface PlannedChange extends FileChange {
  /** The file behind any symbolic links. It is what gets replaced, so the links survive. */
  target: string;
  before: Buffer | null;
  after: Buffer | null;
}

export interface Plan {
  /** Whose record the files go into, such as `install:user`. */
  owner: string;
  digest: string;
  changes: readonly PlannedChange[];
  /** Files that stay as they are and only leave the record. */
  released: readonly string[];
}

/** Binds changes to the bytes that they were made from. It writes nothing. */
export function makePlan(owner: string, wanted: readonly FileChange[]): Plan {
  const all = wanted.map(bind);
  const changes = all.filter(({ before, after }) => hashOf(before) !== hashOf(after));
  const released = all.filter((change) => releases(change) && !changes.includes(change)).map(({ path }) => path);
  const targets = new Set<string>();
  for (const change of changes) {
    if (targets.has(change.target)) throw new ChangeRefused(`the plan changes ${change.target} twice`);
    targets.add(change.target);
    checkParses(change, change.after);
  }
  const facts = changes.map(({ path, target, before, after, mode }) => [
    path,
    target,
    hashOf(before),
    hashOf(after),
    mode,
  ]);
  return { owner, digest: sha256(JSON.stringify([owner, facts, released])), changes, released };
}

export function releases(change: PlannedChange): boolean {
  return change.release === true || change.after === null;
}

export function checkParses(change: FileChange, content: Buffer | null): void {
  if (content === null) return;
  try {
    change.parse?.(content.toString());
  } catch (cause) {
    // A parser's message quotes the text around the fault, which may be a secret.
    throw new ChangeRefused(`${change.path} would not parse after the change, so it is left alone`, { cause });
  }
}

export function hashOf(content: Content): string | null {
  return content === null ? null : sha256(content);
}

export function sha256(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

function bind(change: FileChange): PlannedChange {
  const path = resolve(change.path);
  return { ...change, path, target: realTarget(path), before: toBytes(change.before), after: toBytes(change.after) };
}

function toBytes(content: Content): Buffer | null {
  return typeof content === 'string' ? Buffer.from(content) : content;
}
