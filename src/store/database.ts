import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { codeOf, messageOf, SetupError } from '../system/setup-error.js';
import { driverRemedy, loadDriver } from './driver.js';
import { LEDGER_SCHEMA } from './ledger-schema.js';
import { migrate, type Schema } from './migrate.js';
import { SIZES_SCHEMA } from './request-sizes.js';

export type Database = Sqlite.Database;

/** A lock is given up on when nobody has committed anything for `stuckMs`. */
let patience = { busyMs: 500, stuckMs: 3000 };
const pause = new Int32Array(new SharedArrayBuffer(4));

/** For a process that an agent is waiting for. It holds for the connections that are opened afterwards. */
export function waitForLocksAtMost(ms: number): void {
  patience = { busyMs: Math.ceil(ms / 4), stuckMs: ms / 2 };
}

export function ledgerPath(home: string): string {
  return join(home, 'aac.db');
}

/** Opens the store, creating it if need be, with the ledger's tables and those of `schemas`. A corrupt file is left as it is. */
export function openDatabase(home: string, ...schemas: Schema[]): Database {
  const path = ledgerPath(home);
  let db: Database | undefined;
  try {
    createPrivately(home, path);
    const opened = connect(path);
    db = opened;
    patiently(opened, () => {
      opened.pragma('journal_mode = WAL');
      opened.pragma('synchronous = NORMAL');
      for (const schema of [LEDGER_SCHEMA, SIZES_SCHEMA, ...schemas]) migrate(opened, schema);
    });
    return opened;
  } catch (error) {
    db?.close();
    throw new SetupError(`cannot open the store ${path}: ${messageOf(error).split('\n')[0]}${remedyFor(error)}`, {
      cause: error,
    });
  }
}

/** For commands that only read: with no store yet they see an empty one, and create nothing. */
export function openForReading(home: string, ...schemas: Schema[]): Database {
  const path = ledgerPath(home);
  if (existsSync(path)) return isWritable(path) ? openDatabase(home, ...schemas) : connect(path);
  return openInMemory(...schemas);
}

export function openInMemory(...schemas: Schema[]): Database {
  const empty = connect(':memory:');
  for (const schema of [LEDGER_SCHEMA, SIZES_SCHEMA, ...schemas]) migrate(empty, schema);
  return empty;
}

/** Waits for the write lock as long as other processes are getting their turns with it. */
export function patiently<Result>(db: Database, action: () => Result): Result {
  let version: unknown;
  let progressAt = performance.now();
  for (;;) {
    try {
      return action();
    } catch (error) {
      if (!isBusy(error)) throw error;
      const current = dataVersion(db);
      if (version !== undefined && current !== undefined && current !== version) progressAt = performance.now();
      version = current ?? version;
      if (performance.now() - progressAt > patience.stuckMs) throw error;
      Atomics.wait(pause, 0, 0, 10);
    }
  }
}

export function warmUpSqlite(): void {
  try {
    connect(':memory:').close();
  } catch {
    // Opening the store meets the same error, and reports it.
  }
}

export function isBusy(error: unknown): boolean {
  const cause = error instanceof SetupError ? error.cause : error;
  return codeOf(cause)?.startsWith('SQLITE_BUSY') ?? false;
}

export function connect(path: string, options: Sqlite.Options = {}): Database {
  const Driver = loadDriver();
  return new Driver(path, { timeout: patience.busyMs, ...options });
}

function dataVersion(db: Database): unknown {
  try {
    return db.pragma('data_version', { simple: true });
  } catch (error) {
    if (isBusy(error)) return undefined;
    throw error;
  }
}

/** SQLite gives its side files the mode of the main one. */
function createPrivately(home: string, path: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // Closing a second descriptor of an open database would drop this process's locks on it.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function remedyFor(error: unknown): string {
  if (/NOTADB|CORRUPT/.test(codeOf(error) ?? '')) return '; it is left as it is, so move it away to start a new one';
  return /better.sqlite3/.test(messageOf(error)) ? `; to mend it: ${driverRemedy(error)}` : '';
}
