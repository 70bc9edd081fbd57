import { type Database, openForReading } from '../../store/database.js';
import { sittingsOf } from '../../store/run-family.js';
import { findRun, listRuns, type StoredRun } from '../../store/run-queries.js';
import { taskOfRun } from '../../store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import { type Batch, findBatch, isGraph, nameOf } from './batch.js';

/** The batch whose ID starts so. `last` names a graph if the latest run is one of its stages. */
export function batchNamed(home: string, name: string): Batch | undefined {
  if (name !== 'last') return findBatch(home, name);
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    const [latest] = listRuns(db, 1);
    const id = latest && taskOfRun(db, latest.id)?.batch;
    const batch = id ? findBatch(home, id) : undefined;
    return batch && isGraph(batch) ? batch : undefined;
  } finally {
    db.close();
  }
}

/** The runs that chose the rungs of its stages, oldest first. A stage has one more for each resume. */
export function decidingRuns(db: Database, { tasks }: Batch): { stage: string; run: StoredRun }[] {
  const isStored = db.prepare('SELECT 1 FROM runs WHERE id = ?');
  return tasks
    .filter(({ id }) => isStored.get(id) !== undefined)
    .flatMap((stage) => sittingsOf(db, findRun(db, stage.id)).map((run) => ({ stage: nameOf(stage), run })))
    .sort((a, b) => a.run.key - b.run.key);
}
