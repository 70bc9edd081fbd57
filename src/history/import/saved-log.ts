import { closeSync, openSync, readSync } from 'node:fs';
import type { Bridge } from '../../../protocol/bridge.js';
import type { AgentEvent } from '../../../protocol/events.js';
import type { JsonObject } from '../../../protocol/json.js';
import type { LoggedSession, LogReader, SavedLog } from '../../../protocol/logs.js';
import { connect, type Database } from '../../store/database.js';
import { Framer } from '../../supervisor/streams/framing.js';
import { parseLine } from '../../supervisor/streams/parse-line.js';
import { isCompressed, unpack } from '../../system/compressed-file.js';
import { decodeText } from '../../system/text/decode-text.js';
import { checkBytes } from '../../system/text/input-limits.js';

/** A larger chunk becomes a string that V8 maps pages of its own for, which is slower. */
const CHUNK_BYTES = 64 * 1024;
const DOCUMENT_NAME = /\.json(\.gz|\.zst)?$/i;
const DOCUMENT_LIMIT = { mebibytes: 256 };
const SQLITE_MARK = 'SQLite format 3\0';

/** By the name of their bridge. */
export type LogReaders = ReadonlyMap<string, LogReader>;

export async function loadLogReaders(bridges: readonly Bridge[]): Promise<LogReaders> {
  const readers = new Map<string, LogReader>();
  for (const { name, logReader } of bridges) if (logReader) readers.set(name, await logReader());
  return readers;
}

export function* eventsOf(session: LoggedSession, conversation = session.id): Generator<AgentEvent> {
  for (const event of session.events())
    yield Object.assign(event, { conversation: event.conversation ?? conversation });
}

/** A file that stays open for the bridges' readers until `close`. */
export class OpenLog implements SavedLog {
  readonly fd: number;
  /** What the latest call of `lines` found. A document counts as one line. */
  tally = { total: 1, malformed: 0, oversize: 0 };
  #head?: { value: unknown };
  #db?: Database;
  readonly #isDatabase: boolean;

  constructor(
    readonly path: string,
    readonly isNamed: boolean,
    private readonly maxLineBytes: number,
  ) {
    this.fd = openSync(path, 'r');
    this.#isDatabase = bytesOf(this.fd, 0, SQLITE_MARK.length).toString('latin1') === SQLITE_MARK;
  }

  get head(): unknown {
    this.#head ??= { value: this.#isDatabase ? undefined : this.#readHead() };
    return this.#head.value;
  }

  get tables(): string[] {
    const rows = this.#isDatabase ? this.query("SELECT name FROM sqlite_master WHERE type = 'table'") : [];
    return rows.map(({ name }) => String(name));
  }

  claimant(readers: LogReaders): [harness: string, reader: LogReader] | undefined {
    return [...readers].find(([, reader]) => reader.claims(this));
  }

  *lines(): Generator<JsonObject> {
    this.tally = { total: 0, malformed: 0, oversize: 0 };
    for (const text of this.#texts()) {
      const line = parseLine(text);
      if (line === 'blank') continue;
      this.tally.total += 1;
      if (typeof line === 'string') this.tally[line] += 1;
      else yield line;
    }
  }

  query(sql: string, ...values: string[]): JsonObject[] {
    // One transaction gives one state of the database, while its harness goes on writing.
    this.#db ??= connect(this.path, { readonly: true, fileMustExist: true }).exec('BEGIN');
    return this.#db.prepare<string[], JsonObject>(sql).all(...values);
  }

  /** A compressed file has no places to go to, so all of it is given. */
  *chunks(start = 0, end = Number.POSITIVE_INFINITY): Generator<Buffer> {
    if (isCompressed(this.path)) return yield* unpack(this.path);
    for (let at = start; at < end; at += CHUNK_BYTES) {
      const chunk = bytesOf(this.fd, at, Math.min(end, at + CHUNK_BYTES));
      if (chunk.length === 0) return;
      yield chunk;
    }
  }

  close(): void {
    this.#db?.close();
    closeSync(this.fd);
  }

  #readHead(): unknown {
    return (DOCUMENT_NAME.test(this.path) ? this.#readDocument() : undefined) ?? this.lines().next().value;
  }

  #readDocument(): unknown {
    const chunks: Buffer[] = [];
    let size = 0;
    for (const chunk of this.chunks()) {
      size += chunk.length;
      checkBytes(size, DOCUMENT_LIMIT);
      chunks.push(chunk);
    }
    try {
      return JSON.parse(decodeText(Buffer.concat(chunks)));
    } catch {
      // It may be a file of lines under this name, or one that is being written.
      return undefined;
    }
  }

  *#texts(): Generator<string> {
    const texts: string[] = [];
    const framer = new Framer(this.maxLineBytes, {
      line: (text) => void texts.push(text),
      oversize: () => {
        this.tally.total += 1;
        this.tally.oversize += 1;
      },
    });
    for (const chunk of this.chunks()) {
      framer.write(chunk);
      yield* texts.splice(0);
    }
    framer.end();
    yield* texts;
  }
}

export function bytesOf(fd: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
}
