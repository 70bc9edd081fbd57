import type { Price } from '../../../../protocol/capabilities.js';
import { addTotals } from '../../../history/reports/add-reports.js';
import { breakDown } from '../../../history/reports/breakdown.js';
import { totalOf } from '../../../history/reports/totals.js';
import type { Totals } from '../../../history/reports/types.js';
import type { Harness } from '../../../history/tuning/advise.js';
import { appliedTunings } from '../../../history/tuning/records.js';
import { achievedIn } from '../../../history/tuning/self-check.js';
import { tune } from '../../../history/tuning/tune.js';
import { catalogIn } from '../../../settings/pricing/prices.js';
import type { Database } from '../../../store/database.js';
import type { RunRange } from '../../../store/run-blocks.js';
import type { ContextCosts } from '../api.js';
import { keptEstimate, sumOverRuns } from './kept-answers.js';
import { lastDays } from './overview.js';

/** Plain data, since it crosses to the reader's thread. */
interface Question {
  days?: number;
  home: string;
  configured: ReadonlyMap<string, Price>;
  harnesses: Harness[];
}

/** What the period's requests paid for, and what other settings would have saved. It replays every one of them. */
export function contextCosts(db: Database, { days, home, configured, harnesses }: Question): ContextCosts {
  const period = lastDays(days);
  const partOf = (runs: RunRange): Totals => totalOf(db, { ...period, runs });
  const { requests, cost } = sumOverRuns(db, { question: ['total', period], partOf, add: addTotals });
  const question = ['context', period, [...configured], harnesses, appliedTunings(db)];
  return keptEstimate(db, question, [requests, cost.usd ?? 0], () => {
    const prices = { configured, catalog: catalogIn(home) };
    return {
      ...breakDown(db, period, prices),
      harnesses: tune(db, harnesses, period.since ?? 0, prices),
      achieved: achievedIn(db, period, prices),
    };
  });
}
