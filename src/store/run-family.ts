import type { Database } from './database.js';
import { descendantsOf, findRun, type StoredRun } from './run-queries.js';

/** For an attempt or a resume, its task's first run. Any other run stands for itself. */
export function wholeOf(db: Database, run: StoredRun): StoredRun {
  const isOwner = db.prepare("SELECT 1 FROM runs WHERE id = ? AND source = ? AND source IN ('task', 'trial')");
  return run.parent !== null && isOwner.get(run.parent, run.source) ? wholeOf(db, findRun(db, run.parent)) : run;
}

/** The run, and for a task its attempts and resumes too. */
export function familyOf(db: Database, run: StoredRun): StoredRun[] {
  return run.bridge === 'task' ? [run, ...descendantsOf(db, run)] : [run];
}

/** The run, and for a task each run that resumed it, in their order. */
export function sittingsOf(db: Database, run: StoredRun): StoredRun[] {
  return familyOf(db, run).filter((member) => member === run || member.bridge === 'task');
}
