import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** A file system's clock is coarser than the process's. */
const CLOCK_SLACK_MS = 50;

/** The logs at any depth below a folder that have been written to since a time, in the order of their names. */
export function logsIn(folder: string, since: number): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const paths = names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
  return paths.filter((path) => isWrittenSince(path, since)).sort();
}

export function isWrittenSince(path: string, since: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since - CLOCK_SLACK_MS;
}
