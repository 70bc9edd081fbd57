import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tokenPath } from '../../settings/server/address.js';

const TOKEN_BYTES = 32;
const WELL_FORMED = /^[\w-]{32,}$/;
const OTHERS = 0o077;

/** The token outlives the server, so clients need not read it again. One that others could read is replaced. */
export function loadToken(home: string, warn: (message: string) => void): string {
  const path = tokenPath(home);
  const file = lstatSync(path, { throwIfNoEntry: false });
  if (file) {
    const isPrivate = file.isFile() && (process.platform === 'win32' || (file.mode & OTHERS) === 0);
    const kept = isPrivate ? readFileSync(path, 'utf8').trim() : '';
    if (WELL_FORMED.test(kept)) return kept;
    warn(`${path} ${isPrivate ? 'held no usable token' : 'was not private'}, so it has a new token now`);
    rmSync(path);
  }
  const token = randomBytes(TOKEN_BYTES).toString('base64url');
  writeFileSync(path, `${token}\n`, { mode: 0o600, flag: 'wx' });
  return token;
}

export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(hash(given), hash(secret));
}

function hash(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
