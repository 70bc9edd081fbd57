import type { Writable } from 'node:stream';

const LINE_FEED = 0x0a;
const NOTHING = Buffer.alloc(0);

export interface OversizeHandlers {
  /** A line has gone over the limit, and will not be parsed. */
  oversize(): void;
  /** Takes the bytes of such lines as they come, for a caller that passes lines on instead of chunks. */
  oversizeBytes?(bytes: Buffer): void;
}

/**
 * Stands before a stream that splits lines, and leads a line of too many bytes past it. split2's own limit will not do:
 * it counts characters, and drops a line without a word, so that it could be neither counted nor passed on.
 */
export class LineLimit {
  #splitter: Writable;
  /** The bytes of the line that has not ended yet. */
  #open: Buffer[] = [];
  #openBytes = 0;
  /** Pieces with no line's end in them. split2 would search its whole line again for each. */
  #held: Buffer[] = [];
  /** What the lines that the splitter has given so far leave of the current piece. */
  #rest: Buffer = NOTHING;
  #isSkipping = false;

  constructor(
    private readonly maxLineBytes: number,
    private readonly newSplitter: () => Writable,
    private readonly handlers: OversizeHandlers,
  ) {
    this.#splitter = newSplitter();
  }

  /** Whether part of an oversize line has been handed on, and the rest has not. */
  get isMidLine(): boolean {
    return this.#isSkipping;
  }

  get unfinishedLine(): Buffer {
    return Buffer.concat(this.#open);
  }

  write(chunk: Buffer): void {
    // With pieces no longer than the limit, only a line that spans pieces can be over it.
    for (let start = 0; start < chunk.length; start += this.maxLineBytes) {
      this.#take(chunk.subarray(start, start + this.maxLineBytes));
    }
  }

  /** The last line needs no newline. */
  end(): void {
    this.#isSkipping = false;
    if (this.#openBytes > 0) this.#splitter.write(Buffer.concat([...this.#held, Buffer.of(LINE_FEED)]));
    this.#forgetLine();
  }

  /** The exact bytes of the line that the splitter is giving, which its text cannot tell if they are not UTF-8. */
  protected takeBytesOfLine(): Buffer {
    const last = this.#rest.subarray(0, this.#rest.indexOf(LINE_FEED) + 1);
    this.#rest = this.#rest.subarray(last.length);
    return this.#open.length > 0 ? Buffer.concat([...this.#open.splice(0), last]) : last;
  }

  #take(piece: Buffer): void {
    const lineEnd = piece.indexOf(LINE_FEED);
    if (!this.#isSkipping && this.#openBytes + (lineEnd === -1 ? piece.length : lineEnd) > this.maxLineBytes)
      this.#beginSkipping();
    const skipped = this.#isSkipping ? lineEnd + 1 || piece.length : 0;
    if (skipped > 0) {
      this.#isSkipping = lineEnd === -1;
      this.handlers.oversizeBytes?.(piece.subarray(0, skipped));
    }
    if (skipped < piece.length) this.#pass(piece.subarray(skipped));
  }

  #pass(piece: Buffer): void {
    const openStart = piece.lastIndexOf(LINE_FEED) + 1;
    if (openStart === 0) this.#held.push(piece);
    else {
      this.#rest = piece;
      this.#splitter.write(this.#held.length > 0 ? Buffer.concat([...this.#held, piece]) : piece);
      this.#forgetLine();
    }
    if (openStart < piece.length) this.#open.push(piece.subarray(openStart));
    this.#openBytes += piece.length - openStart;
  }

  #beginSkipping(): void {
    this.#isSkipping = true;
    this.handlers.oversize();
    for (const bytes of this.#open) this.handlers.oversizeBytes?.(bytes);
    this.#forgetLine();
    // The old one holds the start of the line.
    this.#splitter = this.newSplitter();
  }

  #forgetLine(): void {
    this.#open = [];
    this.#openBytes = 0;
    this.#held = [];
    this.#rest = NOTHING;
  }
}
