import { type Database, patiently } from '../database.js';
import type { Finding } from './records.js';

/** By commit. */
export function findingsOf(db: Database, bench: string): Map<string, Finding> {
  const query = db.prepare<[string], [string, string]>('SELECT commit_id, data FROM trial_findings WHERE bench = ?');
  return new Map(
    query
      .raw()
      .all(bench)
      .map(([commit, data]) => [commit, JSON.parse(data) as Finding]),
  );
}

export function saveFinding(db: Database, bench: string, commit: string, finding: Finding): void {
  const put = db.prepare('INSERT OR REPLACE INTO trial_findings VALUES (?, ?, ?)');
  patiently(db, () => put.run(bench, commit, JSON.stringify(finding)));
}

export function forgetFindings(db: Database, bench: string): void {
  patiently(db, () => db.prepare('DELETE FROM trial_findings WHERE bench = ?').run(bench));
}
