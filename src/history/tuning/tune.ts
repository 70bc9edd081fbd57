import { homedir } from 'node:os';
import type { Bridge, Environment } from '../../../protocol/bridge.js';
import type { Database } from '../../store/database.js';
import { SLOT_MS } from '../../store/ledger-schema.js';
import { startOfDay } from '../../store/local-day.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { threadsIn } from '../context/threads.js';
import { advise, type Harness } from './advise.js';
import { sessionsOf } from './trials.js';
import type { HarnessAdvice } from './types.js';

export const USUAL_PERIOD_MS = 30 * 86_400_000;
const NO_TOOL = /(?!)/;

/** Where the history to learn from begins: 30 days ago, or at its very start when nothing was spent since. */
export function usualStart(db: Database, now: number): number {
  const since = startOfDay(now - USUAL_PERIOD_MS);
  const slots = db.prepare<[], [first: number | null, last: number | null]>(`
    SELECT (SELECT min(slot) FROM spend WHERE entries > 0), (SELECT max(slot) FROM spend WHERE entries > 0)`);
  const [first, last] = slots.raw().get() ?? [];
  return first == null || last == null || (last + 1) * SLOT_MS > since ? since : first * SLOT_MS;
}

/** Advice for each of the harnesses that has made a request since then. */
export function tune(
  db: Database,
  harnesses: readonly Harness[],
  since: number,
  prices: PriceSources,
): HarnessAdvice[] {
  return harnesses.flatMap((harness) => {
    const sessions = sessionsOf(threadsIn(db, { since }, prices, harness.name));
    return sessions.length === 0 ? [] : [advise(sessions, harness, billingOf(db, harness.name, since))];
  });
}

/** What the replay must know of each harness that can be tuned, as plain data. */
export async function tunableHarnesses(bridges: readonly Bridge[], env: Environment): Promise<Harness[]> {
  const harnesses: Harness[] = [];
  for (const bridge of bridges) {
    const tuner = await bridge.tuner?.();
    if (tuner === undefined) continue;
    const { lacks, defaults, cappedTools, uncachedSummaries, compactsBetweenTurns } = tuner;
    const compaction = { uncachedSummaries, compactsBetweenTurns };
    const current = tuner.current({ home: env.HOME || homedir(), env });
    harnesses.push({ name: bridge.name, lacks, defaults, cappedTools, compaction, current });
  }
  return harnesses;
}

/** The others whose logs are read. Any of them can compact, and its summary is taken to miss the cache. */
export function harnessesTunedByHand(bridges: readonly Bridge[]): Harness[] {
  return bridges
    .filter(({ tuner, logFolders }) => logFolders && !tuner)
    .map(({ name }) => ({
      name,
      byHand: true,
      lacks: ['cache_ttl', 'tool_output_tokens'],
      defaults: {},
      current: {},
      cappedTools: NO_TOOL,
      compaction: { uncachedSummaries: 1 },
    }));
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
