import { isAscii } from 'node:buffer';
import split2 from 'split2';
import { decodeUtf8 } from './utf8.js';

const LINE_FEED = 0x0a;
const NEWLINE = Buffer.from('\n');
/** Most chunks end inside a line, and a new buffer for each is dear. This one is free again once it is decoded. */
const JOINED = Buffer.allocUnsafeSlow(256 * 1024);

export interface LineHandlers {
  /** One line without its LF. With `oversizeBytes`, `raw` is its exact bytes, with the LF if it had one. */
  line(text: string, raw?: Buffer): void;
  /** A line has gone over the limit, and will not be parsed. */
  oversize(): void;
  /** Takes the bytes of such lines as they come, for a caller that passes lines on instead of chunks. */
  oversizeBytes?(bytes: Buffer): void;
}

/**
 * Splits bytes into lines at LF only. split2 is quadratic in the length of an unfinished line and cannot skip one
 * without losing count, so the unfinished tail waits here as a list of buffers and split2 sees only whole lines.
 */
export class Framer {
  readonly #splitter = split2('\n', (text: string) => this.#emit(text), { decodeStrings: false });
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #skipping = false;
  #block: Buffer = NEWLINE;
  #isAscii = true;
  #offset = 0;

  constructor(
    private readonly maxLineBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  /** Whether part of an oversize line has been handed on, and the rest has not. */
  get isMidLine(): boolean {
    return this.#skipping;
  }

  write(chunk: Buffer): void {
    // With pieces no longer than the limit, only a line that spans pieces can be over it.
    for (let start = 0; start < chunk.length; start += this.maxLineBytes) {
      this.#take(chunk.subarray(start, start + this.maxLineBytes));
    }
  }

  /** The last line needs no newline. */
  end(): void {
    this.#skipping = false;
    if (this.#tailBytes === 0) return;
    const raw = this.takeTail();
    this.handlers.line(raw.toString(), raw);
  }

  /** Removes and returns the unfinished line. */
  takeTail(): Buffer {
    const tail = Buffer.concat(this.#tail, this.#tailBytes);
    this.#tail = [];
    this.#tailBytes = 0;
    return tail;
  }

  #take(piece: Buffer): void {
    const first = piece.indexOf(LINE_FEED);
    if (!this.#skipping && this.#tailBytes + (first === -1 ? piece.length : first) > this.maxLineBytes)
      this.#overflow();
    if (first === -1) {
      if (this.#skipping) this.handlers.oversizeBytes?.(piece);
      else this.#keep(piece);
      return;
    }
    let start = 0;
    if (this.#skipping || this.#tailBytes > 0) {
      start = first + 1;
      this.#finishLine(piece.subarray(0, start));
    }
    const end = piece.lastIndexOf(LINE_FEED) + 1;
    if (end > start) this.#split(piece.subarray(start, end));
    if (end < piece.length) this.#keep(piece.subarray(end));
  }

  #finishLine(rest: Buffer): void {
    if (this.#skipping) {
      this.#skipping = false;
      this.handlers.oversizeBytes?.(rest);
    } else {
      this.#keep(rest);
      this.#split(this.#joinedTail());
    }
  }

  #joinedTail(): Buffer {
    const isHandedOn = this.handlers.oversizeBytes !== undefined;
    if (isHandedOn || this.#tailBytes > JOINED.length) return this.takeTail();
    let length = 0;
    for (const bytes of this.#tail) length += bytes.copy(JOINED, length);
    this.#tail = [];
    this.#tailBytes = 0;
    return JOINED.subarray(0, length);
  }

  #keep(bytes: Buffer): void {
    this.#tail.push(bytes);
    this.#tailBytes += bytes.length;
  }

  #overflow(): void {
    this.#skipping = true;
    this.handlers.oversize();
    for (const bytes of this.#tail) this.handlers.oversizeBytes?.(bytes);
    this.#tail = [];
    this.#tailBytes = 0;
  }

  /** split2 gets a character for each byte. That is the text itself for ASCII, and only other lines need decoding. */
  #split(wholeLines: Buffer): void {
    this.#block = wholeLines;
    this.#isAscii = isAscii(wholeLines);
    this.#offset = 0;
    this.#splitter.write(wholeLines.toString('latin1'));
    this.#block = NEWLINE;
  }

  #emit(latin1: string): undefined {
    const start = this.#offset;
    const end = start + latin1.length;
    this.#offset = end + 1;
    const bytes = this.#isAscii ? undefined : this.#block.subarray(start, end);
    const text = bytes === undefined || isAscii(bytes) ? latin1 : decodeUtf8(bytes);
    this.handlers.line(text, this.handlers.oversizeBytes && this.#block.subarray(start, end + 1));
  }
}
