// Loading `net` and its streams takes a third as long as starting Node, which is all the time that a hook may add.
// So a hook borrows only the handle beneath them, and reads and writes its descriptor itself.
import { readSync, writeSync } from 'node:fs';

const LINE_FEED = 10;
const CHUNK_BYTES = 65_536;
const RETRY_MS = 0.2;
const LONGEST_RETRY_MS = 5;
const pause = new Int32Array(new SharedArrayBuffer(4));

interface Pipe {
  fd: number;
  open(fd: number): number;
  connect(request: object, path: string): number;
}

export interface RawPipes {
  /** Makes a pipe's reads return at once, so that they can be given up. */
  unblock(fd: number): void;
  /** Without a listener, the first write fails. */
  connect(path: string): number;
}

/** `undefined` on Windows, and on a Node that no longer lends the handle. */
export function rawPipes(): RawPipes | undefined {
  try {
    process.noDeprecation = true;
    type Binding = { Pipe: new (type: number) => Pipe; PipeConnectWrap: new () => object };
    const { Pipe, PipeConnectWrap } = (process as unknown as { binding(name: string): Binding }).binding('pipe_wrap');
    const socket = new Pipe(0);
    const request = Object.assign(new PipeConnectWrap(), { oncomplete: () => undefined });
    if (process.platform === 'win32' || typeof socket.fd !== 'number') return undefined;
    return {
      unblock: (fd) => void new Pipe(0).open(fd),
      connect(path) {
        socket.connect(request, path);
        return socket.fd;
      },
    };
  } catch {
    return undefined;
  }
}

/** Up to the end of the input, or of a line. `undefined` when that has not come by the deadline. */
export function readUntil(fd: number, end: 'input' | 'line', deadline: number): string | undefined {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(deadline, () => readSync(fd, chunk));
    if (length === undefined) return undefined;
    chunks.push(chunk.subarray(0, length));
    if (length === 0 || (end === 'line' && chunk[length - 1] === LINE_FEED)) return Buffer.concat(chunks).toString();
  }
}

/** Returns whether all of it was written by the deadline. */
export function writeAll(fd: number, text: string, deadline: number): boolean {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    const length = whenReady(deadline, () => writeSync(fd, bytes, written));
    if (length === undefined) return false;
    written += length;
  }
  return true;
}

function whenReady(deadline: number, attempt: () => number): number | undefined {
  for (let ms = RETRY_MS; ; ms = Math.min(ms * 1.2, LONGEST_RETRY_MS)) {
    try {
      return attempt();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
    if (Date.now() >= deadline) return undefined;
    Atomics.wait(pause, 0, 0, ms);
  }
}
