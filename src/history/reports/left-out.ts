// No Node imports: the dashboard's page uses this too.
import type { TaskStatus } from '../../store/task-records/records.js';
import { plural } from '../../system/text/units.js';
import type { Savings } from './types.js';

/** Such a task has something to compare with the top rung, so only a missing price leaves it without a saving. */
export const WITH_RESULT: readonly TaskStatus[] = ['verified', 'answered', 'waiting', 'exhausted'];

/** Why some tasks claim no saving. */
export function leftOutNotes({ unpriced_tasks, unfinished_tasks }: Savings['achieved']): string[] {
  const reasons: [number, string][] = [
    [unfinished_tasks, 'that a limit stopped, or that ended otherwise with no result to compare'],
    [unpriced_tasks, 'with no known price'],
  ];
  return reasons.flatMap(([count, why]) =>
    count > 0 ? `No saving is claimed for ${plural(count, 'task')} ${why}.` : [],
  );
}
