import type { RunContext } from '../../runs/context.js';
import { openDatabase } from '../../store/database.js';
import { EXPERIENCE_SCHEMA } from '../../store/experience/schema.js';
import { retire } from '../../store/experience/write.js';
import { messageOf } from '../../system/setup-error.js';
import type { TaskSummary } from '../results/task-summary.js';
import { readTaskFile } from '../saved/task-folder.js';
import { shareWithTeam } from './experience-store.js';

/** Retires the patch that a finished task stored or reused, so that it is not offered again. Gives warnings. */
export async function rejectResult(context: RunContext, task: string, reason: string): Promise<string[]> {
  try {
    const named = readTaskFile<TaskSummary>(context.home, task, 'result')?.experience_id ?? null;
    const db = openDatabase(context.home, EXPERIENCE_SCHEMA);
    const ids = db
      .prepare<[object], string>("SELECT id FROM experiences WHERE kind = 'result' AND (task = @task OR id = @named)")
      .pluck()
      .all({ task, named });
    for (const id of ids) retire(db, id, reason);
    db.close();
    return (await Promise.all(ids.map((id) => shareWithTeam(context, id)))).flat();
  } catch (error) {
    return [`${messageOf(error)}; the patch may be offered again, unless you run \`aac experience forget\``];
  }
}
