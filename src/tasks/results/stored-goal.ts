import { openForReading } from '../../store/database.js';
import { listTasks } from '../../store/task-records/queries.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';

/** Once a task is over, only the start of its goal is kept. */
export function storedGoal(home: string, task: string): string {
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    return listTasks(db, { task })[0]?.goal ?? '';
  } finally {
    db.close();
  }
}
