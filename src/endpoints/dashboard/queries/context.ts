import type { Price } from '../../../../protocol/capabilities.js';
import { breakDown } from '../../../history/reports/breakdown.js';
import type { Harness } from '../../../history/tuning/advise.js';
import { achievedIn } from '../../../history/tuning/self-check.js';
import { tune } from '../../../history/tuning/tune.js';
import { catalogIn } from '../../../settings/pricing/prices.js';
import type { Database } from '../../../store/database.js';
import type { ContextCosts } from '../api.js';
import { lastDays } from './overview.js';

/** Plain data, since it crosses to the reader's thread. */
interface Question {
  days?: number;
  home: string;
  configured: ReadonlyMap<string, Price>;
  harnesses: Harness[];
}

/** What the period's requests paid for, and what other settings would have saved. It reads every one of them. */
export function contextCosts(db: Database, { days, home, configured, harnesses }: Question): ContextCosts {
  const period = lastDays(days);
  const prices = { configured, catalog: catalogIn(home) };
  return {
    ...breakDown(db, period, prices),
    harnesses: tune(db, harnesses, period.since ?? 0, prices),
    achieved: achievedIn(db, period, prices),
  };
}
