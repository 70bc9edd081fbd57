import type { TeamPlace } from '../../../runs/team/place.js';
import { openForReading } from '../../../store/database.js';
import { rungOutcomes } from '../../../store/task-records/queries.js';
import type { RungOutcome } from '../../../store/task-records/records.js';
import { TASKS_SCHEMA } from '../../../store/task-records/schema.js';
import type { OutcomeRow } from './outcome.js';

export interface Outcomes {
  rows: OutcomeRow[];
  /** Tasks that are left out, because an attempt's cost is unknown. */
  unpriced: number;
}

/** The verified outcomes of `aac run` on this machine, oldest first: of one repository, or of all. */
export function localOutcomes(home: string, repository?: string): Outcomes {
  return outcomesOf(storedHere(home, repository));
}

/** The team's and this machine's, each task once. It throws when the team's database cannot be used. */
export async function pooledOutcomes(place: TeamPlace, repository?: string): Promise<Outcomes> {
  const { teamOutcomes } = await import('../../../runs/team/outcomes.js');
  const local = storedHere(place.home, repository);
  const known = new Set(local.map(({ task }) => task));
  const all = [...(await teamOutcomes(place, repository)).filter(({ task }) => !known.has(task)), ...local];
  const ends = new Map(all.map(({ task, ended_at }) => [task, ended_at]));
  return outcomesOf(all.sort((a, b) => (ends.get(a.task) ?? 0) - (ends.get(b.task) ?? 0)));
}

export function outcomesOf(stored: readonly RungOutcome[]): Outcomes {
  const unpriced = new Set(stored.filter(({ usd }) => usd === null).map(({ task }) => task));
  const rows = stored.flatMap(({ task, rung, verified, usd }) =>
    usd === null || unpriced.has(task) ? [] : { task_id: task, model: rung, resolved: verified, cost_usd: usd },
  );
  return { rows, unpriced: unpriced.size };
}

function storedHere(home: string, repository?: string): RungOutcome[] {
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    return rungOutcomes(db, { repository });
  } finally {
    db.close();
  }
}
