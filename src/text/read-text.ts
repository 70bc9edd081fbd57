import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, SetupError } from '../errors/setup-error.js';
import { decodeText } from './decode-text.js';

const CAUSES: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** The text of a file that the user named. `flag` says where they named it. */
export function readText(path: string, flag?: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (cause) {
    const why = CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause);
    throw new SetupError(`cannot read ${flag === undefined ? '' : `${flag} `}${path}: ${why}`, { cause });
  }
}

/** The same, where `-` is stdin. */
export async function readTextOrStdin(path: string): Promise<string> {
  return path === '-' ? decodeText(await buffer(process.stdin)) : readText(path);
}
