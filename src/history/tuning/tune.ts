import { homedir } from 'node:os';
import type { Bridge, Environment } from '../../../protocol/bridge.js';
import type { Tuning } from '../../../protocol/tuning.js';
import type { Database } from '../../store/database.js';
import type { Schema } from '../../store/migrate.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { threadsIn } from '../context/threads.js';
import { IMPORT_SCHEMA } from '../import/bookmarks.js';
import { advise } from './advise.js';
import { TUNING_SCHEMA } from './records.js';
import { sessionsOf } from './trials.js';
import type { HarnessAdvice } from './types.js';

export const USUAL_PERIOD_MS = 30 * 86_400_000;
/** The tables that tuning, and the reports by part and by tool, read besides the ledger's. */
export const TUNING_SCHEMAS: readonly Schema[] = [TUNING_SCHEMA, IMPORT_SCHEMA];

export interface TuneOptions {
  bridges: readonly Bridge[];
  prices: PriceSources;
  env: Environment;
  since: number;
}

/** Advice for each harness that can be tuned and made a request in the period. */
export async function tune(db: Database, { bridges, prices, env, since }: TuneOptions): Promise<HarnessAdvice[]> {
  const advice: HarnessAdvice[] = [];
  for (const bridge of bridges) {
    const { name } = bridge;
    const sessions = bridge.tuner ? sessionsOf(threadsIn(db, { since }, prices, name)) : [];
    const tuner = sessions.length > 0 ? await bridge.tuner?.() : undefined;
    if (tuner === undefined) continue;
    const current: Tuning = tuner.current({ home: env.HOME || homedir(), env });
    advice.push(advise(sessions, { ...tuner, name, current, billing: billingOf(db, name, since) }));
  }
  return advice;
}

function billingOf(db: Database, harness: string, since: number): HarnessAdvice['billing'] {
  const kinds = db
    .prepare<[string, number], string | null>(
      "SELECT DISTINCT summary ->> '$.billing' FROM runs WHERE bridge = ? AND seen_at >= ?",
    )
    .pluck()
    .all(harness, since);
  return kinds.includes('plan') ? 'plan' : kinds.includes('key') ? 'key' : 'unknown';
}
