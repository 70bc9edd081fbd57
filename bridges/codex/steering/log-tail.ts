import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isObject, type JsonObject, parseObject } from '../../../protocol/json.js';

const NEWLINE = 10;

/** Reads the lines that Codex has added to a thread's log since the last look. */
export class LogTail {
  private offset: number;

  constructor(
    private readonly file: string,
    from: 'start' | 'end',
  ) {
    this.offset = from === 'end' ? this.size() : 0;
  }

  read(): JsonObject[] {
    const length = this.size() - this.offset;
    if (length <= 0) return [];
    const buffer = Buffer.allocUnsafe(length);
    const descriptor = openSync(this.file, 'r');
    try {
      const added = buffer.subarray(0, readSync(descriptor, buffer, 0, length, this.offset));
      const whole = added.subarray(0, added.lastIndexOf(NEWLINE) + 1);
      this.offset += whole.length;
      const lines = whole.toString().split('\n');
      return lines.filter(Boolean).map(parseObject).filter(isObject);
    } finally {
      closeSync(descriptor);
    }
  }

  private size(): number {
    return statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
  }
}
