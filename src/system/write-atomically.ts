import { chmodSync, closeSync, existsSync, fsyncSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

export interface WriteOptions {
  /** Default: only the owner may read it. */
  mode?: number;
  /** Waits for the disk, so that the content also outlasts a power cut. Default: false. */
  durable?: boolean;
}

const OWNER_WRITES = 0o200;

/** Leaves the old content or the new, whenever the process stops. A link is followed, and the owner is kept. */
export function writeAtomically(path: string, content: Buffer | string, options: WriteOptions = {}): void {
  const { mode = 0o600, durable = false } = options;
  // The library takes a short write for a whole one, so a full disk would cut the file. `writeFileSync` throws.
  const fill = (draft: string): void => writeFileSync(draft, content);
  writeFileAtomic.sync(path, '', { mode: mode | OWNER_WRITES, fsync: durable, tmpfileCreated: fill });
  if ((mode & OWNER_WRITES) === 0) chmodSync(path, mode);
  if (durable && process.platform !== 'win32') syncFolder(dirname(path));
}

/** The files beside `path` that are named as its drafts are. A kill during a write leaves one. */
export function draftsOf(path: string): string[] {
  const folder = dirname(path);
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && /\.\d+$/.test(entry.name))
    .map(({ name }) => join(folder, name))
    .filter((file) => file.replace(/\.\d+$/, '') === path);
}

function syncFolder(folder: string): void {
  const handle = openSync(folder, 'r');
  try {
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
}
