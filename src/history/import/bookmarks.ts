import type { Database } from '../../store/database.js';
import type { Schema } from '../../store/migrate.js';

export const IMPORT_SCHEMA: Schema = {
  name: 'import',
  migrations: [
    'CREATE TABLE bookmarks (path TEXT PRIMARY KEY, data TEXT NOT NULL) WITHOUT ROWID;',
    `CREATE TABLE doubts (path TEXT NOT NULL, at INTEGER NOT NULL, harness TEXT NOT NULL, conversation TEXT NOT NULL,
      reason TEXT, agent TEXT, since INTEGER);
    CREATE INDEX doubts_by_log ON doubts (path, at);
    CREATE INDEX doubts_by_conversation ON doubts (conversation, harness);`,
    // More formats are read from here on.
    "DELETE FROM bookmarks WHERE data ->> 'harness' IS NULL;",
    `CREATE TABLE log_origins (conversation TEXT, harness TEXT, path TEXT, PRIMARY KEY (conversation, harness, path))
      WITHOUT ROWID;`,
  ],
};

/** A line's first byte, and the byte after its last. */
export type Span = [start: number, end: number];

/** Where a decoder can be started again, so that it knows at the end of a log what it knew the last time. */
export interface Rewind {
  offset: number;
  /** The lines before it that named the conversation and the model. */
  header?: Span;
  model?: Span;
}

/** How far a log was read. */
export interface Bookmark {
  size: number;
  modified: number;
  offset: number;
  /** Of the bytes at the start and before `offset`: it tells a file that grew from one that was replaced. */
  fingerprint: string;
  /** Absent when no bridge understood the file. */
  harness?: string;
  rewind: Rewind;
  /** Absent when the log was imported before the store kept sizes. */
  hasSizes?: boolean;
  /** Of a log that a `LogReader` reads: when its companions were last written, and its sessions' revisions. */
  companions?: number[];
  revisions?: string[];
}

export function readBookmarks(db: Database): Map<string, Bookmark> {
  const rows = db.prepare<[], [string, string]>('SELECT path, data FROM bookmarks').raw().all();
  return new Map(rows.map(([path, data]) => [path, JSON.parse(data) as Bookmark]));
}

export function writeBookmarks(db: Database, bookmarks: ReadonlyMap<string, Bookmark>): void {
  const put = db.prepare('INSERT OR REPLACE INTO bookmarks VALUES (?, ?)');
  for (const [path, bookmark] of bookmarks) put.run(path, JSON.stringify(bookmark));
}
