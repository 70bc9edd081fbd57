import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isObject, type JsonObject, parseObject } from '../../protocol/json.js';

const LINE_FEED = 10;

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
      return filled.toString('utf8', 0, length).split('\n').filter(Boolean).map(parseObject).filter(isObject);
    } finally {
      closeSync(file);
    }
  }
}
