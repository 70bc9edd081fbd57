import { createHash, hash } from 'node:crypto';
import type { Bridge, Session } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { Framer } from '../../supervisor/streams/framing.js';
import { parseLine } from '../../supervisor/streams/parse-line.js';
import { isCompressed } from '../../system/compressed-file.js';
import type { Bookmark, Rewind, Span } from './bookmarks.js';
import type { LogFile } from './find-logs.js';
import { LogMeter } from './log-meter.js';
import type { LogReading, ReadOptions } from './reading.js';
import { bytesOf, type OpenLog } from './saved-log.js';

const FINGERPRINT_BYTES = 1024;
const MAX_PENDING_CHARGES = 2000;
const UNSETTLED = 'The log ends in a turn whose usage is not settled';

/** Reads what a log has gained since its bookmark, or all of it if it is another file now. */
export function readLines(
  log: OpenLog,
  file: LogFile,
  earlier: Bookmark | undefined,
  options: ReadOptions,
): LogReading {
  const canGoOn = earlier?.harness !== undefined && !isCompressed(file.path);
  const hasGrown = canGoOn && earlier.fingerprint === fingerprintOf(log.fd, earlier.offset);
  return new LineReader(log, file, options).read(hasGrown ? earlier : undefined);
}

class LineReader {
  readonly #meter: LogMeter;
  #bridge?: Bridge;
  #session?: Session;
  #line: Span = [0, 0];
  #unreadLines = 0;
  #isAtEnd = false;
  #context: Omit<Rewind, 'offset'> = {};
  #lastUsage?: Rewind;
  #rewind: Rewind = { offset: 0 };

  constructor(
    private readonly log: OpenLog,
    private readonly file: LogFile,
    private readonly options: ReadOptions,
  ) {
    this.#meter = new LogMeter(options.prices, file.modified);
  }

  get #harness(): string | undefined {
    return this.#session?.bridge ?? this.#bridge?.name;
  }

  read(earlier: Bookmark | undefined): LogReading {
    if (earlier) this.#catchUp(earlier);
    const offset = this.#readSpan([earlier?.offset ?? 0, this.file.size]);
    [this.#line, this.#isAtEnd] = [[offset, offset], true];
    this.#session?.finish?.();
    this.#handOver();
    const from = earlier?.rewind.offset ?? 0;
    const { size, modified } = this.file;
    const fingerprint = fingerprintOf(this.log.fd, offset);
    return {
      bookmark: { size, modified, offset, fingerprint, harness: this.#harness, rewind: this.#rewind },
      doubts: new Map([[this.file.path, { from, doubts: this.#meter.doubts.filter((doubt) => doubt.offset >= from) }]]),
      unreadLines: this.#unreadLines,
      usage: this.#meter.usage,
    };
  }

  /** A decoder's state cannot be stored, so it reads again the few lines that the state comes from. */
  #catchUp({ harness, rewind, offset }: Bookmark): void {
    this.#attach(this.options.bridges.find(({ name }) => name === harness));
    this.#meter.isCatchingUp = true;
    const spans = [rewind.header, rewind.model].filter((span) => span !== undefined).sort(([a], [b]) => a - b);
    for (const span of spans) if (span[0] < rewind.offset) this.#readSpan(span);
    this.#rewind = rewind;
    this.#readSpan([rewind.offset, offset]);
    this.#meter.isCatchingUp = false;
    this.#unreadLines = 0;
  }

  /** Gives the end of the last whole line: one that is still being written is left for the next time. */
  #readSpan([start, end]: Span): number {
    let done = start;
    const framer = new Framer(this.options.maxLineBytes, {
      line: (text, raw) => {
        this.#line = [done, done + (raw?.length ?? 0)];
        const isUnderstood = this.#decode(text);
        if (!isUnderstood && raw?.at(-1) !== 0x0a) return;
        if (!isUnderstood) this.#unreadLines += 1;
        done = this.#line[1];
      },
      oversize: () => {
        this.#unreadLines += 1;
      },
      oversizeBytes: (bytes) => {
        done += bytes.length;
      },
    });
    for (const chunk of this.log.chunks(start, end)) {
      framer.write(chunk);
      if (this.#meter.pending >= MAX_PENDING_CHARGES) this.#handOver();
      this.options.onProgress(Math.min(done, end));
    }
    framer.end();
    return done;
  }

  #decode(text: string): boolean {
    const line = parseLine(text);
    if (typeof line === 'string') return line === 'blank';
    this.#meter.defaultConversation ||= `log-${hash('sha1', JSON.stringify(line))}`;
    if (this.#bridge === undefined) this.#attach(this.options.bridges.find((bridge) => bridge.detectLine?.(line)));
    this.#session?.decode(line);
    return true;
  }

  #attach(bridge: Bridge | undefined): void {
    this.#bridge = bridge;
    const emit = (event: AgentEvent): void => {
      // The log may yet grow, and what a session assumes at its end could not be taken back.
      if (this.#isAtEnd && event.type === 'usage') {
        emit({ type: 'gap', conversation: event.conversation, reason: UNSETTLED });
        return;
      }
      if (!this.#isAtEnd) this.#mark(event);
      this.#meter.feed(event, this.#line[0]);
    };
    // A session warns of how its command was run, and a log has no command.
    this.#session = bridge?.observe?.({ command: undefined, cwd: '', env: {}, emit, warn: () => undefined });
  }

  /**
   * The place to rewind to is the last usage before the current turn: the next request is measured against it. A log
   * that names no conversation is known by its first line, so it is read from there.
   */
  #mark(event: AgentEvent): void {
    if (event.type === 'usage') this.#lastUsage = { offset: this.#line[0], ...this.#context };
    else if (event.type === 'end' && this.#lastUsage && event.conversation !== undefined)
      this.#rewind = this.#lastUsage;
    else if (event.type === 'conversation') {
      this.#context[event.model === undefined || event.cwd !== undefined ? 'header' : 'model'] = this.#line;
    }
  }

  #handOver(): void {
    if (this.#harness) this.options.onCharges(this.#harness, this.#meter.take());
  }
}

function fingerprintOf(fd: number, offset: number): string {
  return createHash('sha1')
    .update(bytesOf(fd, 0, Math.min(offset, FINGERPRINT_BYTES)))
    .update(bytesOf(fd, Math.max(0, offset - FINGERPRINT_BYTES), offset))
    .digest('base64url');
}
