import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../../system/setup-error.js';

const MAX_FILE_BYTES = 2 ** 26;
const SHA1_LENGTH = 40;
const ABSENT = new Set(['ENOENT', 'ENOTDIR']);

/** Whether a file has this blob ID, or is missing as it was. No link is followed, so nothing outside `root` is read. */
export function isUnchangedOnDisk(root: string, path: string, hash: string | null): boolean {
  try {
    const content = contentOf(root, path);
    if (content === undefined || hash === null) return false;
    const hasher = createHash(hash.length === SHA1_LENGTH ? 'sha1' : 'sha256');
    return hasher.update(`blob ${content.length}\0`).update(content).digest('hex') === hash;
  } catch (error) {
    if (ABSENT.has(codeOf(error) ?? '')) return hash === null;
    throw error;
  }
}

function contentOf(root: string, path: string): Buffer | undefined {
  let file = root;
  for (const part of path.split('/')) {
    if (file !== root && lstatSync(file).isSymbolicLink()) return undefined;
    file = join(file, part);
  }
  const stats = lstatSync(file);
  if (stats.isSymbolicLink()) return readlinkSync(file, 'buffer');
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
}
