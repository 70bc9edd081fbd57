import type { Database } from '../../store/database.js';
import { roundUsd, type Scope, spendIn } from './period.js';
import type { Waste, WasteKind } from './types.js';

const IS_FAILED_ATTEMPT = `EXISTS (
  SELECT 1 FROM runs CROSS JOIN attempts a ON a.run = runs.id WHERE key = spend.run AND a.verdict = 'FAIL')`;

/** What a row of `spend` wasted. A failed attempt is waste as a whole, so a loop inside it does not count again. */
export const WASTED = {
  kind: `iif(${IS_FAILED_ATTEMPT}, 'failed_attempt', waste)`,
  usd: `iif(${IS_FAILED_ATTEMPT}, usd, waste_usd)`,
};

const KINDS: Record<WasteKind, Pick<Waste, 'title' | 'setting' | 'remedy'>> = {
  loop: {
    title: 'Loops',
    setting: '--steer',
    remedy: 'nudges, escalates and then stops an agent that repeats itself; --stop-loops only stops it',
  },
  repeated_read: {
    title: 'Repeated identical reads',
    setting: '--steer',
    remedy: 'nudges an agent that keeps reading the same thing; --max-tool-calls bounds scattered repeats',
  },
  lost_cache: {
    title: 'Lost prompt cache',
    setting: '--max-idle 5m',
    remedy: 'ends a stalled run before its cache expires; after a long break, start a new conversation',
  },
  model_switch: {
    title: 'Prompt cache lost to a model switch',
    setting: 'controller.max_escalations: 0',
    remedy: 'keeps a conversation on one model, as does not switching by hand',
  },
  failed_attempt: {
    title: 'Failed attempts',
    setting: '--models',
    remedy: 'can leave out a rung that does not pay; `aac ladder` says which',
  },
};

type Row = Pick<Waste, 'kind' | 'requests' | 'runs' | 'worst_run' | 'worst_usd'> & { usd: number; priced: number };

/** Dearest first; a kind that did not occur is left out. */
export function wasteOf(db: Database, scope: Scope = {}): Waste[] {
  return db
    .prepare<[], Row>(`
      WITH by_run AS (
        SELECT ${WASTED.kind} AS kind, run, total(${WASTED.usd}) AS lost,
          total(requests) AS requests, total(entries - unpriced) AS priced
        FROM ${spendIn(scope)} WHERE kind != '' GROUP BY kind, run
      )
      SELECT kind, total(lost) AS usd, total(requests) AS requests, total(priced) AS priced, count(*) AS runs,
        runs.id AS worst_run, max(lost) AS worst_usd
      FROM by_run JOIN runs ON runs.key = run GROUP BY kind ORDER BY usd DESC, kind`)
    .all()
    .map(({ kind, usd, priced, worst_usd, ...counts }) => {
      return {
        kind,
        ...KINDS[kind],
        usd: priced > 0 ? roundUsd(usd) : null,
        ...counts,
        worst_usd: roundUsd(worst_usd),
      };
    });
}
