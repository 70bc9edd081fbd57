import type { TeamPlace } from '../../../runs/team/place.js';
import { type Database, openForReading } from '../../../store/database.js';
import { rungOutcomes } from '../../../store/task-records/queries.js';
import type { RungOutcome } from '../../../store/task-records/records.js';
import { TASKS_SCHEMA } from '../../../store/task-records/schema.js';
import type { TryRecord } from '../../../store/trial-records/records.js';
import { listTries } from '../../../store/trial-records/tries.js';
import { wholeUsd } from '../../results/total-summary.js';
import type { OutcomeRow } from './outcome.js';

export interface Outcomes {
  rows: OutcomeRow[];
  /** Tasks that are left out, because an attempt's cost is unknown. */
  unpriced: number;
}

/** The verified outcomes of `aac trial` and `aac run` on this machine, oldest first: of one repository, or of all. */
export function localOutcomes(home: string, repository?: string): Outcomes {
  return outcomesOf(storedOutcomes(home, repository));
}

/** The team's and this machine's, each task once. It throws when the team's database cannot be used. */
export async function pooledOutcomes(place: TeamPlace, repository?: string): Promise<Outcomes> {
  const { teamOutcomes } = await import('../../../runs/team/outcomes.js');
  const local = storedOutcomes(place.home, repository);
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

export function storedOutcomes(home: string, repository?: string): RungOutcome[] {
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    return knownOutcomes(db, repository);
  } finally {
    db.close();
  }
}

/** Those of trials, and then those of tasks. */
export function knownOutcomes(db: Database, repository?: string): RungOutcome[] {
  return [...trialOutcomes(listTries(db, repository)), ...rungOutcomes(db, { repository })];
}

/** Each rung's latest verdict on a commit, cheapest rung first. */
function trialOutcomes(tries: readonly TryRecord[]): RungOutcome[] {
  const latest = new Map<string, RungOutcome & { place: number }>();
  for (const { task, repository, rung, agent, model, solved, spend, started_at, place } of tries) {
    if (rung === null || solved === null || spend === null) continue;
    const result = { verified: solved, usd: wholeUsd(spend.cost), ended_at: started_at + spend.duration_ms };
    latest.set(`${task} ${rung}`, { task, repository, rung, agent, model, place, ...result });
  }
  return [...latest.values()].sort((a, b) => a.place - b.place);
}
