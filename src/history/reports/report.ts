import type { Database } from '../../store/database.js';
import type { Schema } from '../../store/migrate.js';
import { TASKS_SCHEMA } from '../../store/task-records/schema.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { plural } from '../../system/text/units.js';
import { POLICY_SCHEMA } from '../../tasks/learning/policy/records.js';
import { activityOf } from './activity.js';
import { breakDown } from './breakdown.js';
import type { Scope } from './period.js';
import { savingsOf } from './savings.js';
import { totalOf, totalsBy } from './totals.js';
import type { Activity, BreakdownReport, Grouping, Report, Totals } from './types.js';
import { wasteOf } from './waste.js';

/** The tables that reports read besides the ledger's. */
export const REPORT_SCHEMAS: readonly Schema[] = [TASKS_SCHEMA, POLICY_SCHEMA];

/** Reads only roll-ups and summaries, all as of one moment. */
export function buildReport(db: Database, by: Grouping, period: Scope = {}): Report {
  return db.transaction(() => {
    const [total, activity] = [totalOf(db, period), activityOf(db, period)];
    return {
      by,
      since: period.since ?? null,
      until: period.until ?? null,
      filter: period.only?.filter,
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      rows: totalsBy(db, by, period),
      total,
      waste: wasteOf(db, period),
      savings: savingsOf(db, period),
      activity,
      notes: notesOn(total, activity),
    };
  })();
}

/** Reads every request of the period. */
export function buildBreakdown(
  db: Database,
  by: BreakdownReport['by'],
  period: Scope,
  prices: PriceSources,
): BreakdownReport {
  return db.transaction(() => {
    const { parts, tools, servers } = breakDown(db, period, prices);
    return { ...buildReport(db, 'agent', period), by, ...(by === 'part' ? { rows: parts } : { rows: tools, servers }) };
  })();
}

export function notesOn({ cost }: Totals, { on_plan, billing_unknown, incomplete }: Activity): string[] {
  const notes: string[] = [];
  if (on_plan) notes.push('Some runs were on a subscription: their dollars are list-price equivalents, not a bill.');
  else if (billing_unknown > 0)
    notes.push('If you pay by subscription, dollars are list-price equivalents, not a bill.');
  if (cost.unpriced) {
    notes.push(
      `No price is known for ${cost.unpriced.join(', ')}: those tokens count, but add no dollars. Set prices: in aac.yaml.`,
    );
  }
  if (incomplete > 0) notes.push(`Some usage was never reported in ${plural(incomplete, 'run')}.`);
  return notes;
}
