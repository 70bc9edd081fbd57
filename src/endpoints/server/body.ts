import type { IncomingMessage } from 'node:http';
import { jsonExcess } from '../../../protocol/json-size.js';
import { messageOf } from '../../system/setup-error.js';
import { decodeText } from '../../system/text/decode-text.js';
import { HttpError } from './route.js';

const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** What comes past the limit is read and dropped: a client that is cut off while it writes never sees the answer. */
export function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) return void chunks.push(chunk);
      chunks.length = 0;
      reject(new HttpError(413, `a body may have at most ${MAX_BODY_BYTES} bytes`));
    });
    request.on('end', () => resolve(decodeText(Buffer.concat(chunks))));
    request.on('error', () => reject(new HttpError(400, 'the body was cut off')));
  });
}

export function parseBody(text: string): unknown {
  const excess = jsonExcess(text);
  if (excess) throw new HttpError(413, `the body is refused: ${excess}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HttpError(400, `the body is not JSON: ${messageOf(error)}`);
  }
}
