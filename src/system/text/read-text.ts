import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf, SetupError } from '../setup-error.js';
import { decodeText } from './decode-text.js';
import { checkBytes, checkItems, INPUT_LIMITS, type InputLimit } from './input-limits.js';

const CAUSES: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
const CHUNK_BYTES = 65_536;

/** The text of a file that the user named. `flag` says where they named it. */
export function readText(path: string, flag?: string, limit: InputLimit = INPUT_LIMITS.text): string {
  try {
    return textOf(readChunks(path, limit), limit);
  } catch (cause) {
    throw unreadable(flag === undefined ? path : `${flag} ${path}`, cause);
  }
}

/** The same, where `-` is stdin. */
export async function readTextOrStdin(path: string, limit: InputLimit = INPUT_LIMITS.text): Promise<string> {
  return path === '-' ? readStreamText(process.stdin, path, limit) : readText(path, undefined, limit);
}

/** Stops reading at the limit, so a stream without end is refused as well. */
export async function readStreamText(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  limit: InputLimit,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      checkBytes(size, limit);
      chunks.push(chunk);
    }
    return textOf(chunks, limit);
  } catch (cause) {
    throw unreadable(name, cause);
  }
}

/** A pipe or a device has no size to ask for beforehand. */
function readChunks(path: string, limit: InputLimit): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = openSync(path, 'r');
  try {
    for (let size = 0; ; ) {
      const count = readSync(file, buffer);
      if (count === 0) return chunks;
      size += count;
      checkBytes(size, limit);
      chunks.push(Buffer.from(buffer.subarray(0, count)));
    }
  } finally {
    closeSync(file);
  }
}

function textOf(chunks: readonly Uint8Array[], limit: InputLimit): string {
  const text = decodeText(Buffer.concat(chunks));
  checkItems(text, limit);
  return text;
}

function unreadable(name: string, cause: unknown): SetupError {
  return new SetupError(`cannot read ${name}: ${CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause)}`, { cause });
}
