import type { Database } from '../../../store/database.js';
import { findRun, type StoredRun } from '../../../store/run-queries.js';

/** A run whose process died stays `running` in the store. None is taken for live after this much silence. */
const SURELY_GONE_MS = 86_400_000;

export function liveRuns(db: Database): StoredRun[] {
  return db
    .prepare<[number], string>("SELECT id FROM runs WHERE status = 'running' AND seen_at > ?")
    .pluck()
    .all(Date.now() - SURELY_GONE_MS)
    .map((id) => findRun(db, id))
    .filter(({ status }) => status === 'running');
}
