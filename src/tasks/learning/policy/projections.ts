import { LEARNING_SETTINGS } from '../../../settings/sections/learning.js';
import type { Database } from '../../../store/database.js';
import { listTasks, type TaskFilter } from '../../../store/task-records/queries.js';
import { plural } from '../../../system/text/units.js';
import { formatPoints } from '../rates.js';
import { shadowEvidence } from './evidence.js';
import { recordOf } from './project-record.js';

/** What each project's latest candidate might have saved in a period. A loss is negative, and none of it is achieved. */
export function shadowProjections(
  db: Database,
  period: Pick<TaskFilter, 'since' | 'until'>,
): { usd: number; detail: string }[] {
  const tasks = listTasks(db, period);
  const inPeriod = new Set(tasks.map(({ id }) => id));
  return [...new Set(tasks.map(({ repository }) => repository))].flatMap((repository) => {
    const record = recordOf(db, repository);
    const history = record.history.filter(({ task, shadow }) => shadow && inPeriod.has(task));
    const latest = history.at(-1);
    if (latest?.shadow === undefined) return [];
    const policies = { active: latest.active, candidate: latest.shadow.policy };
    const terms = LEARNING_SETTINGS.learning.parse({});
    const { tasks: count, achieved, projected } = shadowEvidence({ ...record, history }, policies, terms);
    const usd = achieved && projected ? (achieved.cost_usd - projected.cost_usd) * count : 0;
    if (achieved === null || projected === null || Math.abs(usd) < 1e-9) return [];
    const solving = `${formatPoints(projected.solve_rate - achieved.solve_rate)} points solved`;
    return {
      usd,
      detail: `had ${policies.candidate.name} decided ${plural(count, 'task')} in ${repository} (${solving})`,
    };
  });
}
