import type { Database } from '../../store/database.js';
import type { StoredRun } from '../../store/run-queries.js';

/** A conversation, and a log that has requests of it. */
export type Origin = [conversation: string, harness: string, path: string];

export function writeOrigins(db: Database, origins: readonly Origin[]): void {
  const put = db.prepare('INSERT OR IGNORE INTO log_origins VALUES (?, ?, ?)');
  for (const origin of origins) put.run(...origin);
}

/** The logs that a run was imported from, its own before its sub-agents'. */
export function logsOf(db: Database, { conversation, bridge }: StoredRun): string[] {
  const paths = (select: string): string[] =>
    db.prepare<[object], string>(`${select} ORDER BY length(path), path`).pluck().all({ conversation, bridge });
  const noted = paths('SELECT path FROM log_origins WHERE conversation = @conversation AND harness = @bridge');
  // Release 0.1.0 noted none, but the logs that it read have their conversation in their path.
  return noted.length > 0
    ? noted
    : paths("SELECT path FROM bookmarks WHERE instr(path, @conversation) AND data ->> 'harness' = @bridge");
}
