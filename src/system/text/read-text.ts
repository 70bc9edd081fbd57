import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, SetupError } from '../setup-error.js';
import { decodeText } from './decode-text.js';

const CAUSES: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** The text of a file that the user named. `flag` says where they named it. */
export function readText(path: string, flag?: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (cause) {
    throw unreadable(flag === undefined ? path : `${flag} ${path}`, cause);
  }
}

/** The same, where `-` is stdin. */
export async function readTextOrStdin(path: string): Promise<string> {
  if (path !== '-') return readText(path);
  try {
    return decodeText(await buffer(process.stdin));
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function unreadable(name: string, cause: unknown): SetupError {
  return new SetupError(`cannot read ${name}: ${CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause)}`, { cause });
}
