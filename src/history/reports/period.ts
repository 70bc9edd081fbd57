import { SLOT_MS, spendOf } from '../../store/ledger-schema.js';
import { isIn, type RunRange } from '../../store/run-blocks.js';
import type { Filter, Period } from './types.js';

const END_OF_TIME = 9e15;
/** A row that a log has explained in full stays behind, empty. */
const IS_SPEND = 'requests + input + cache_read + cache_write + output + usd > 1e-10';

/** A period, and perhaps only some of its runs. The figures of separate runs add up. */
export interface Scope extends Period {
  runs?: RunRange;
  /** What a user's filter has left: the keys of runs, and their spend on these models. */
  only?: { filter: Filter; runs: readonly number[]; models?: readonly string[] };
}

export function boundsOf({ since = 0, until = END_OF_TIME }: Period): Required<Period> {
  return { since, until };
}

/**
 * A subquery that stands for `spend`, for exactly this period. Whole slots come from the roll-up, so only a bound
 * inside a slot makes it read single requests, and only those of the runs that were active then.
 */
export function spendIn(scope: Scope): string {
  const { since, until } = boundsOf(scope);
  const slot = timeColumn('slot', scope);
  const [first, end] = [Math.ceil(since / SLOT_MS), Math.floor(until / SLOT_MS)];
  const sums = Object.entries(spendOf('usage'));
  const whole = `SELECT slot, run, model, waste, ${sums.map(([column]) => column).join()} FROM spend
    WHERE ${slot} >= ${first} AND ${slot} < ${end} AND ${isIn('run', scope.runs)}`;
  const cutSlots = new Set([since, until].filter((ms) => ms % SLOT_MS !== 0).map((ms) => Math.floor(ms / SLOT_MS)));
  const parts = [...cutSlots].map(
    (cut) => `SELECT ${cut}, run, model, coalesce(waste, ''), ${sums.map(([, value]) => value).join()} FROM usage
      WHERE run IN (SELECT run FROM spend WHERE slot = ${cut} AND ${isIn('run', scope.runs)})
        AND +ts >= ${Math.max(since, cut * SLOT_MS)} AND +ts < ${Math.min(until, (cut + 1) * SLOT_MS)}`,
  );
  return `(SELECT * FROM (${[whole, ...parts].join(' UNION ALL ')}) WHERE ${IS_SPEND} AND ${passesFilter(scope)}) spend`;
}

/** The SQL condition that a row of `runs` or of `tasks` started in the scope. */
export function startedIn(table: 'runs' | 'tasks', scope: Scope): string {
  const { since, until } = boundsOf(scope);
  const start = timeColumn('started_at', scope);
  const isOwn = isIn('runs.key', scope.runs) + (scope.only ? ` AND runs.key IN (${scope.only.runs.join()})` : '');
  const whose = table === 'tasks' && (scope.runs ?? scope.only) ? `id IN (SELECT id FROM runs WHERE ${isOwn})` : isOwn;
  return `${start} >= ${since} AND ${start} < ${until} AND ${whose}`;
}

/** The SQL condition that a row of `spend` or of `usage` passes the user's filter. */
export function passesFilter({ only }: Scope): string {
  if (only === undefined) return 'true';
  // A model's name comes from an agent, so it never stands in a statement as text.
  const names = only.models?.map((name) => `CAST(x'${Buffer.from(name).toString('hex')}' AS TEXT)`);
  return `run IN (${only.runs.join()})${names ? ` AND model IN (${names.join()})` : ''}`;
}

/** A plus keeps SQLite off the index by time, where a few runs are found sooner by their keys. */
function timeColumn(name: string, { runs }: Scope): string {
  return runs ? `+${name}` : name;
}

/** The period widened to quarters of an hour, for a store that has the roll-up and no single requests. */
export function inWholeSlots({ since, until }: Period): Period {
  return {
    since: since && Math.floor(since / SLOT_MS) * SLOT_MS,
    until: until && Math.ceil(until / SLOT_MS) * SLOT_MS,
  };
}

/** Sums of floating-point dollars, without the noise in their last digits. */
export function roundUsd(usd: number): number {
  return Number(usd.toFixed(10)) || 0;
}
