import type { Database } from '../../store/database.js';
import { startOfDay } from '../../store/local-day.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { breakDown } from '../reports/breakdown.js';
import { BLOCK_MS } from '../reports/plan-blocks.js';
import { totalOf, totalsBy } from '../reports/totals.js';
import type { ReportRow, ShareRow, Totals, Waste } from '../reports/types.js';
import { wasteOf } from '../reports/waste.js';
import type { Harness } from '../tuning/advise.js';
import { appliedTunings } from '../tuning/records.js';
import { achievedIn } from '../tuning/self-check.js';
import { tune, usualStart } from '../tuning/tune.js';
import type { Achieved, HarnessAdvice } from '../tuning/types.js';
import { keptAnalysis } from './kept-analysis.js';

/** What `aac` alone shows. */
export interface Overview extends Analysis {
  now: number;
  today: Totals;
  week: Totals;
  month: Totals;
  /** The five-hour block of each agent that is in one. */
  blocks: ReportRow[];
}

/** What the history from `since` says. */
export interface Analysis {
  since: number;
  total: Totals;
  parts: ShareRow[];
  waste: Waste[];
  advice: HarnessAdvice[];
  achieved: Achieved[];
}

interface Sources {
  home: string;
  harnesses: readonly Harness[];
  prices: PriceSources;
}

/** Undefined when nothing was ever spent. */
export function buildOverview(db: Database, { home, harnesses, prices }: Sources, now: number): Overview | undefined {
  const since = usualStart(db, now);
  const total = totalOf(db, { since });
  if (total.runs === 0) return undefined;
  const today = new Date(startOfDay(now));
  const monday = new Date(today).setDate(today.getDate() - ((today.getDay() + 6) % 7));
  const analyse = (): Analysis => ({
    since,
    total,
    parts: breakDown(db, { since }, prices).parts,
    waste: wasteOf(db, { since }),
    advice: tune(db, harnesses, since, prices),
    achieved: achievedIn(db, {}, prices),
  });
  return {
    now,
    today: totalOf(db, { since: today.getTime() }),
    week: totalOf(db, { since: monday }),
    month: totalOf(db, { since: new Date(today).setDate(1) }),
    blocks: totalsBy(db, 'block', { since: now - BLOCK_MS }).filter(({ ends_at = 0 }) => ends_at > now),
    ...keptAnalysis(home, [today, since, total, harnesses, appliedTunings(db), [...prices.configured]], analyse),
  };
}
