import type { Readable, Writable } from 'node:stream';
import { Framer } from './framing.js';

const LINE_FEED = 0x0a;
/** An agent that never reads its answers must not fill aac's memory with them. */
const MAX_UNREAD_BYTES = 8 * 1024 * 1024;

export interface RelayOptions {
  maxLineBytes: number;
  /** Returns false to hold the line back. */
  line(text: string): boolean;
  /** The user's input has ended; `end` passes that on. */
  sourceEnded(): void;
}

/** Writes to an agent: the user's bytes as they are, and aac's own lines, never inside one of the user's. */
export class InputRelay {
  #framer?: Framer;
  #detach?: () => void;
  #passesChunks = false;
  #isMidLine = false;
  #sourceIsOver = false;
  #waiting: string[] = [];

  constructor(private readonly target: Writable) {
    // An agent may exit, or close its stdin, with input unread. That is its own business.
    target.on('error', () => this.detach());
  }

  /** Passes on whole lines; an unfinished one waits, so that an answer never has to. */
  relayFrom(source: Readable, options: RelayOptions): void {
    const framer = new Framer(options.maxLineBytes, {
      line: (text, raw) => {
        if (options.line(text) && raw && !this.#passesChunks) this.#write(raw);
      },
      oversize: () => undefined,
      oversizeBytes: (bytes) => this.#passesChunks || this.#write(bytes),
    });
    const take = (chunk: Buffer): void => {
      if (this.#passesChunks) this.#write(chunk);
      framer.write(chunk);
      if (this.target.writableNeedDrain) source.pause();
    };
    const finish = (): void => {
      this.detach();
      framer.end();
      this.#sourceIsOver = true;
      this.#flushWaiting();
      options.sourceEnded();
    };
    const resume = (): void => void source.resume();
    this.#framer = framer;
    this.#detach = () => {
      source.off('data', take).off('end', finish).pause();
      this.target.off('drain', resume);
    };
    this.target.on('drain', resume);
    if (source.readableEnded) finish();
    else source.on('data', take).once('end', finish).once('error', finish).resume();
  }

  /** For an agent that gets no lines from aac: its input no longer waits for a newline. */
  passChunks(): void {
    if (this.#passesChunks) return;
    this.#passesChunks = true;
    const tail = this.#framer?.unfinishedLine;
    if (tail?.length) this.#write(tail);
  }

  /** Returns false when the line cannot be delivered. */
  send(line: string): boolean {
    const unread = this.target.writableLength + this.#waiting.length * line.length;
    if (!this.target.writable || unread > MAX_UNREAD_BYTES) return false;
    this.#waiting.push(`${line}\n`);
    this.#flushWaiting();
    return true;
  }

  end(): void {
    this.detach();
    if (this.target.writable) this.target.end();
  }

  detach(): void {
    this.#detach?.();
    this.#detach = undefined;
  }

  #write(bytes: Buffer): void {
    if (!this.target.writable) return;
    const lineEnd = this.#waiting.length > 0 ? bytes.indexOf(LINE_FEED) + 1 : 0;
    if (lineEnd > 0) {
      this.target.write(bytes.subarray(0, lineEnd));
      this.#isMidLine = false;
      this.#flushWaiting();
    }
    if (lineEnd === bytes.length) return;
    this.target.write(bytes.subarray(lineEnd));
    this.#isMidLine = bytes.at(-1) !== LINE_FEED;
  }

  #flushWaiting(): void {
    if (this.#waiting.length === 0 || (this.#isMidLine && !this.#sourceIsOver)) return;
    this.target.write((this.#isMidLine ? '\n' : '') + this.#waiting.join(''));
    this.#waiting = [];
    this.#isMidLine = false;
  }
}
