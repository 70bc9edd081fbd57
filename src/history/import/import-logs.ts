import type { Bridge } from '../../../protocol/bridge.js';
import { type Database, patiently } from '../../store/database.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { type Bookmark, readBookmarks, writeBookmarks } from './bookmarks.js';
import { ChargeWriter } from './charge-writer.js';
import { fillSizes } from './fill-sizes.js';
import { type Failure, findLogs, type LogFile } from './find-logs.js';
import { liveRunsIn } from './live-runs.js';
import type { LoggedCharge } from './log-meter.js';
import { type Origin, writeOrigins } from './log-origins.js';
import { isUnchanged, readLog } from './read-log.js';
import type { LogReading } from './reading.js';
import type { LogReaders } from './saved-log.js';

/** Small enough that a live run never waits long for the store. */
const CHARGES_IN_A_TRANSACTION = 2000;

export interface ImportOptions {
  /** Files, and folders to search. */
  paths: readonly string[];
  bridges: readonly Bridge[];
  /** Those of the bridges, from `loadLogReaders`. */
  readers: LogReaders;
  prices: PriceSources;
  maxLineBytes: number;
  /** Ignores the bookmarks. Nothing counts twice, but estimates take today's prices. */
  reread?: boolean;
  onProgress?(bytesDone: number, bytesInAll: number): void;
}

export interface ImportResult {
  files: Record<'found' | 'read' | 'unchanged' | 'not_understood' | 'without_usage' | 'only_totals', number>;
  requests: { added: number; known: number };
  /** Lines that were not JSON objects, or too long. */
  unread_lines: number;
  failures: Failure[];
}

/** Adds what is new in the logs to the store, which needs `IMPORT_SCHEMA`. It is safe to interrupt, and to run twice at once. */
export function importLogs(db: Database, options: ImportOptions): ImportResult {
  fillSizes(db, options);
  const { logs, failures } = findLogs(options.paths, db.name);
  const bookmarks = options.reread ? new Map<string, Bookmark>() : readBookmarks(db);
  const files = { found: 0, read: 0, unchanged: 0, not_understood: 0, without_usage: 0, only_totals: 0 };
  const changed: LogFile[] = [];
  for (const file of logs) {
    const bookmark = bookmarks.get(file.path);
    // A file that was passed over in a folder may be read when it is named.
    const isOld = isUnchanged(file, bookmark, options.readers) && !(file.isNamed && bookmark?.harness === undefined);
    if (!isOld) changed.push(file);
    else if (isLog(file, bookmark)) files.unchanged += 1;
  }
  files.found = files.unchanged;
  const liveRuns = liveRunsIn(db);
  const result: ImportResult = { files, requests: { added: 0, known: 0 }, unread_lines: 0, failures };
  const outbox = new Outbox(db, result.requests);
  const bytesInAll = changed.reduce((sum, { size }) => sum + size, 0);
  let bytesDone = 0;

  for (const file of changed) {
    try {
      const reading = readLog(file, bookmarks.get(file.path), {
        ...options,
        liveRuns,
        onCharges: (harness, charges) => outbox.add(file.path, harness, charges),
        onProgress: (offset) => options.onProgress?.(bytesDone + offset, bytesInAll),
      });
      outbox.readings.set(file.path, reading);
      if (isLog(file, reading.bookmark)) count(result, reading);
    } catch (error) {
      // One log that cannot be read must not keep the others out. A store that cannot be written ends the import.
      if (error instanceof SetupError) throw error;
      files.found += 1;
      failures.push({ path: file.path, error: messageOf(error) });
    }
    bytesDone += file.size;
  }
  outbox.flush();
  return result;
}

/** A bookmark is stored with its file's last charges or after them, never before. */
class Outbox {
  readonly readings = new Map<string, LogReading>();
  readonly #charges = new Map<string, LoggedCharge[]>();
  readonly #origins: Origin[] = [];
  readonly #writer: ChargeWriter;

  constructor(
    private readonly db: Database,
    private readonly counts: ImportResult['requests'],
  ) {
    this.#writer = new ChargeWriter(db);
  }

  add(path: string, harness: string, charges: LoggedCharge[]): void {
    for (const conversation of new Set(charges.map(({ account }) => account)))
      this.#origins.push([conversation, harness, path]);
    const all = (this.#charges.get(harness) ?? []).concat(charges);
    this.#charges.set(harness, all);
    if (all.length >= CHARGES_IN_A_TRANSACTION) this.flush();
  }

  flush(): void {
    if (this.#charges.size + this.readings.size === 0) return;
    const write = this.db.transaction(() => {
      const bookmarks = new Map<string, Bookmark>();
      for (const [path, reading] of this.readings) {
        const { harness } = reading.bookmark;
        bookmarks.set(path, { ...reading.bookmark, hasSizes: true });
        if (harness === undefined) continue;
        for (const [place, doubts] of reading.doubts) this.#writer.writeDoubts(place, harness, doubts);
        if (!this.#charges.has(harness)) this.#charges.set(harness, []);
      }
      writeBookmarks(this.db, bookmarks);
      writeOrigins(this.db, this.#origins);
      return [...this.#charges].map(([harness, charges]) => this.#writer.write(harness, charges));
    });
    try {
      for (const { added, known } of patiently(this.db, () => write.immediate())) {
        this.counts.added += added;
        this.counts.known += known;
      }
    } catch (error) {
      throw new SetupError(`cannot write to the store ${this.db.name}: ${messageOf(error)}`, { cause: error });
    }
    this.#charges.clear();
    this.#origins.length = 0;
    this.readings.clear();
  }
}

function isLog({ mayBeAnything }: LogFile, bookmark: Bookmark | undefined): boolean {
  return !mayBeAnything || bookmark?.harness !== undefined;
}

function count(result: ImportResult, { bookmark, unreadLines, usage }: LogReading): void {
  result.files.found += 1;
  if (bookmark.harness === undefined) {
    result.files.not_understood += 1;
    return;
  }
  result.files.read += 1;
  result.files.without_usage += Number(usage === undefined);
  result.files.only_totals += Number(usage === 'totals');
  result.unread_lines += unreadLines;
}
