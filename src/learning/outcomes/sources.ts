import { openForReading } from '../../store/database.js';
import { rungOutcomes } from '../../tasks/store/queries.js';
import type { RungOutcome } from '../../tasks/store/records.js';
import { TASKS_SCHEMA } from '../../tasks/store/schema.js';
import type { OutcomeRow } from './outcome.js';

export interface Outcomes {
  rows: OutcomeRow[];
  /** Tasks that are left out, because an attempt's cost is unknown. */
  unpriced: number;
}

export type StoredOutcome = Pick<RungOutcome, 'task' | 'rung' | 'verified' | 'usd'>;

/** The verified outcomes of `aac run` on this machine, oldest first: of one repository, or of all. */
export function localOutcomes(home: string, repository?: string): Outcomes {
  const db = openForReading(home, TASKS_SCHEMA);
  try {
    return outcomesOf(rungOutcomes(db, { repository }));
  } finally {
    db.close();
  }
}

export function outcomesOf(stored: readonly StoredOutcome[]): Outcomes {
  const unpriced = new Set(stored.filter(({ usd }) => usd === null).map(({ task }) => task));
  const rows = stored.flatMap(({ task, rung, verified, usd }) =>
    usd === null || unpriced.has(task) ? [] : { task_id: task, model: rung, resolved: verified, cost_usd: usd },
  );
  return { rows, unpriced: unpriced.size };
}
