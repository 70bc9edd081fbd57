import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject, parseObject } from '../../protocol/json.js';

const LINE_FEED = 10;
const LOOK_EVERY_MS = 200;
const LOOK_AGAIN_MS = 2;

/** An NDJSON file that another process appends to. */
export class GrowingFile {
  constructor(
    private readonly path: string,
    /** How much has been read. A line that it cuts is left out. */
    public offset = 0,
  ) {}

  get size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Passes over what the file holds already, but for its last bytes. */
  skipToEnd(keptBytes = 0): void {
    this.offset = Math.max(0, this.size - keptBytes);
  }

  /** The objects on the whole lines that are new since the last call. */
  read(): JsonObject[] {
    const { size } = this;
    if (size < this.offset) this.offset = 0;
    if (size === this.offset) return [];
    const bytes = Buffer.allocUnsafe(size - this.offset);
    const file = openSync(this.path, 'r');
    try {
      const filled = bytes.subarray(0, readSync(file, bytes, 0, bytes.length, this.offset));
      const length = filled.lastIndexOf(LINE_FEED) + 1;
      this.offset += length;
      const text = new TextDecoder().decode(filled.subarray(0, length));
      return text.split('\n').filter(Boolean).map(parseObject).filter(isObject);
    } finally {
      closeSync(file);
    }
  }
}

/** Looks at a harness's logs every so often, until the returned function is called. A failure costs only that look. */
export function keepLooking(look: () => void, onError: (error: Error) => void): () => void {
  const timer = setInterval(() => {
    try {
      look();
    } catch (error) {
      onError(error as Error);
    }
  }, LOOK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

/** Waits a moment for a line that the harness writes on a thread of its own. `look` says whether it has come. */
export async function lookUntil(look: () => boolean, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!look() && performance.now() < deadline) await sleep(LOOK_AGAIN_MS);
}
