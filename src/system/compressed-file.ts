import { closeSync, openSync, readSync } from 'node:fs';
import { extname } from 'node:path';
import { Gunzip } from 'fflate';
import { Decompress } from 'fzstd';

/** Small, because a piece may unpack to many times its size. */
const PIECE_BYTES = 16 * 1024;
const UNPACKERS = new Map([
  ['.gz', (take: (chunk: Uint8Array) => void): Unpacker => new Gunzip(take)],
  ['.zst', (take: (chunk: Uint8Array) => void): Unpacker => new Decompress(take)],
]);

interface Unpacker {
  push(piece: Uint8Array, isLast: boolean): unknown;
}

export function isCompressed(path: string): boolean {
  return UNPACKERS.has(extname(path).toLowerCase());
}

/** The content of a compressed file, a piece at a time. */
export function* unpack(path: string): Generator<Buffer> {
  const chunks: Buffer[] = [];
  const unpacker = UNPACKERS.get(extname(path).toLowerCase())?.((chunk) => chunks.push(Buffer.from(chunk)));
  const file = openSync(path, 'r');
  try {
    for (let length = -1; length !== 0; ) {
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      length = readSync(file, piece);
      unpacker?.push(piece.subarray(0, length), length === 0);
      yield* chunks.splice(0);
    }
  } finally {
    closeSync(file);
  }
}
