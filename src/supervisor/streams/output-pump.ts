import type { Readable, Writable } from 'node:stream';
import { Framer } from './framing.js';

/** How much of an oversize line is read to tell what it is. */
export const LINE_START_BYTES = 4096;

export interface PumpOptions {
  /** Where the bytes go. Without it they are only decoded. */
  sink: Writable | undefined;
  /** Pass on whole lines, and only those that `line` keeps, instead of chunks as they come. */
  filter: boolean;
  maxLineBytes: number;
  /** Returns false to hold the line back. */
  line(text: string): boolean;
  oversize(): void;
  /** With `filter`: whether to hold back the oversize line that starts so. */
  hidesOversize?(start: string): boolean;
  active(): void;
  backlog(): Promise<unknown> | undefined;
}

/** Passes an agent's output on, byte for byte and with backpressure, and frames a copy. */
export class OutputPump {
  /** Resolves when the source has ended and its last line is handled. */
  readonly ended: Promise<void>;
  readonly #framer: Framer;
  #printsAfterLine: string[] = [];
  #oversizeStart: Buffer = Buffer.alloc(0);
  #hidesOversize?: boolean;
  #holds = 0;
  #awaitsDrain = false;

  constructor(
    private readonly source: Readable,
    private readonly options: PumpOptions,
  ) {
    const { filter, sink } = options;
    this.#framer = new Framer(options.maxLineBytes, {
      line: (text, raw) => {
        if (options.line(text) && filter && raw) this.#write(raw);
      },
      oversize: options.oversize,
      oversizeBytes: filter ? (bytes) => this.#writeOversize(bytes) : undefined,
    });
    // With its reader gone, the agent must get the same broken pipe that it would get without aac.
    const breakPipe = (): void => void source.destroy();
    sink?.on('error', breakPipe);
    source.on('data', (chunk: Buffer) => this.#take(chunk)).resume();
    this.ended = new Promise((resolve) => {
      const finish = (): void => {
        const wasMidLine = this.#framer.isMidLine;
        this.#framer.end();
        if (filter && wasMidLine) this.#writeOversize(Buffer.alloc(0));
        sink?.off('error', breakPipe);
        resolve();
      };
      source.once('end', finish).once('close', finish).on('error', finish);
    });
  }

  /** Whether the agent is being kept waiting by a slow reader or ledger. */
  get isHeld(): boolean {
    return this.#holds > 0;
  }

  /** Adds text of aac's own, never inside one of the agent's lines. */
  print(text: string): void {
    if (this.#framer.isMidLine) this.#printsAfterLine.push(text);
    else this.#write(text);
  }

  #take(chunk: Buffer): void {
    const { sink, filter } = this.options;
    this.options.active();
    if (filter) sink?.cork();
    else this.#write(chunk);
    this.#framer.write(chunk);
    if (filter) sink?.uncork();
    const backlog = this.options.backlog();
    if (backlog) this.#holdUntil(backlog);
    // Node resumes a child's streams by itself when the child exits.
    if (this.isHeld) this.source.pause();
  }

  #writeOversize(bytes: Buffer): void {
    const { isMidLine } = this.#framer;
    const held = this.#oversizeStart.length > 0 ? Buffer.concat([this.#oversizeStart, bytes]) : bytes;
    const awaitsStart = this.#hidesOversize === undefined && isMidLine && held.length < LINE_START_BYTES;
    this.#oversizeStart = awaitsStart ? held : Buffer.alloc(0);
    if (awaitsStart) return;
    this.#hidesOversize ??= this.options.hidesOversize?.(held.toString('utf8', 0, LINE_START_BYTES)) ?? false;
    if (!this.#hidesOversize) this.#write(held);
    if (isMidLine) return;
    this.#hidesOversize = undefined;
    for (const text of this.#printsAfterLine.splice(0)) this.#write(text);
  }

  #write(bytes: Buffer | string): void {
    const { sink } = this.options;
    if (sink === undefined || sink.destroyed || sink.write(bytes) || this.#awaitsDrain) return;
    this.#awaitsDrain = true;
    this.#holdUntil(
      new Promise<void>((resolve) => {
        const release = (): void => {
          sink.off('drain', release).off('error', release);
          this.#awaitsDrain = false;
          resolve();
        };
        sink.on('drain', release).on('error', release);
      }),
    );
  }

  #holdUntil(ready: Promise<unknown>): void {
    this.#holds += 1;
    void ready.then(() => {
      this.#holds -= 1;
      this.options.active();
      if (!this.isHeld) this.source.resume();
    });
  }
}
