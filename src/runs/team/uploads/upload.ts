import type { Database } from '../../../store/database.js';
import { findRun, type StoredRun } from '../../../store/run-queries.js';
import { messageOf } from '../../../system/setup-error.js';
import { shortId } from '../../../system/text/summary-text.js';
import { isRefusedValue, type TeamDatabase } from '../database/connection.js';
import { uploadExperiences } from './experiences.js';
import { enqueueNested, markUploaded, waiting } from './outbox.js';
import { sharedRun, sharedTask, spendRows } from './shared-run.js';

/** A session that hooks report may never say that it has ended. Its next hook queues it again. */
const QUIET_SESSION_MS = 60_000;

export interface Uploads {
  uploaded: number;
  /** Why the database would not take some runs. They stay in the outbox, and hold up no others. */
  refused: string[];
}

/**
 * Sends the runs that are over, until `deadline` on `performance.now()`. A run leaves the outbox only after the
 * database has committed it, and the database knows it by its ID, so a crash in between loses and repeats nothing.
 */
export async function uploadWaiting(
  db: Database,
  team: TeamDatabase,
  deadline = Number.POSITIVE_INFINITY,
): Promise<Uploads> {
  const ours = (): ReturnType<typeof waiting> => waiting(db).filter((entry) => entry.team === team.name);
  for (const entry of ours()) enqueueNested(db, entry);
  const result: Uploads = { uploaded: 0, refused: [] };
  for (const { run: id, repository, uploaded_as_of } of ours()) {
    if (result.uploaded > 0 && performance.now() > deadline) break;
    const run = findRun(db, id);
    const isOpen = run.status === 'running';
    if (isOpen && run.source !== 'hook') continue;
    try {
      if (!isOpen || uploaded_as_of !== run.seen_at) {
        await upload(db, team, run, repository);
        result.uploaded += 1;
      }
      markUploaded(db, id, run.seen_at, !isOpen || Date.now() - run.seen_at > QUIET_SESSION_MS);
    } catch (error) {
      if (!isRefusedValue(error)) throw error;
      result.refused.push(`run ${shortId(id)} was not uploaded: ${messageOf(error)}`);
    }
  }
  result.refused.push(...(await uploadExperiences(db, team)));
  return result;
}

async function upload(db: Database, team: TeamDatabase, run: StoredRun, repository: string): Promise<void> {
  const { id, status, started_at, seen_at, ended_at } = run;
  const spend = spendRows(db, run);
  const priced = spend.filter((row) => row.entries > row.unpriced);
  const usd = priced.length > 0 ? Number(priced.reduce((sum, row) => sum + row.usd, 0).toFixed(10)) : null;
  const documents = [sharedRun(run, repository), spend].map((value) => JSON.stringify(value));
  const values = [id, repository, status, started_at, seen_at, usd, ended_at !== null, ...documents];
  await team.query('SELECT aac.upload($1, $2, $3, $4, $5, $6, $7, $8, $9)', values);

  const shared = sharedTask(db, run, repository);
  if (shared === undefined) return;
  const { task, attempts, outcomes } = shared;
  await team.query(
    `INSERT INTO aac.tasks VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (id) DO UPDATE SET seen_at = $4, task = $5, attempts = $6, outcomes = $7 WHERE tasks.seen_at <= $4`,
    [task.id, repository, task.started_at, seen_at, ...[task, attempts, outcomes].map((part) => JSON.stringify(part))],
  );
}
