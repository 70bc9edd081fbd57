import type { AgentEvent } from './events.js';
import type { JsonObject } from './json.js';

/** Reads a harness's logs that `observe` cannot take line by line: documents, databases, and logs in several files. */
export interface LogReader {
  /** Whether this file is one of its harness's logs. */
  claims(log: SavedLog): boolean;
  /** The other files and folders, which need not exist, whose change makes the log worth reading again. */
  companions?(path: string): string[];
  sessions(log: SavedLog): Iterable<LoggedSession>;
}

/** A file that may be a log. It is only ever read. */
export interface SavedLog {
  readonly path: string;
  /** Whether the user named this file, and not a folder above it. */
  readonly isNamed: boolean;
  /** The value in a `.json` file, or the first JSON object in a file of lines. */
  readonly head: unknown;
  /** The tables of an SQLite file. Any other file has none. */
  readonly tables: readonly string[];
  /** The lines that are JSON objects, from the start at each call. */
  lines(): Iterable<JsonObject>;
  query(sql: string, ...values: string[]): JsonObject[];
}

/** A changed log is read from its start, so each request needs an ID that stays the same. */
export interface LoggedSession {
  /** The conversation of events that name none. */
  id: string;
  /** In a log of many sessions: one whose revision was imported before is passed over. */
  revision?: string;
  /** The harness's output gives it another ID, so a run that aac recorded is known by its first request. */
  hasOtherLiveId?: boolean;
  /** The session whose live totals include this one's spend. If aac recorded that, this one is passed over. */
  includedIn?: string;
  events(): Iterable<AgentEvent>;
}
