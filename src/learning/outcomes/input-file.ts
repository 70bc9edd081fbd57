import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, SetupError } from '../../errors/setup-error.js';
import { decodeText } from '../../text/decode-text.js';

const CAUSES: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** The text of a file of records that the user named; `-` is stdin. */
export async function readInputFile(path: string): Promise<string> {
  try {
    return decodeText(await (path === '-' ? buffer(process.stdin) : readFile(path)));
  } catch (error) {
    throw new SetupError(`cannot read ${path}: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}`);
  }
}
