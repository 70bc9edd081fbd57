import type { LogEvent, Logged } from '../../controller/log.js';
import type { Database } from '../../store/database.js';
import { eventsOf, findRun } from '../../store/run-queries.js';

const RECENT_RUNS = 200;
const FIRST_EVENTS = 2000;

export interface SeenModel {
  model: string;
  agent: string;
  /** Whether some of its usage was stored with no dollars. */
  was_unpriced: number;
}

/** The models that recent runs have spent on. */
export function seenModels(db: Database): SeenModel[] {
  return db
    .prepare<[number], SeenModel>(`
      SELECT model, bridge AS agent, max(usd IS NULL) AS was_unpriced
      FROM (SELECT key, bridge FROM runs ORDER BY started_at DESC LIMIT ?) recent JOIN usage ON usage.run = recent.key
      GROUP BY agent, model ORDER BY agent, model`)
    .all(RECENT_RUNS);
}

/** The events of one type near the start of each agent's latest run. */
export function latestEvents<Type extends LogEvent['type']>(
  db: Database,
  type: Type,
): { agent: string; event: Logged<Type> }[] {
  const latest = db
    .prepare<[], string>(`
      SELECT id FROM runs WHERE key IN (SELECT max(key) FROM runs WHERE source != 'import' GROUP BY bridge)
      ORDER BY bridge`)
    .pluck()
    .all();
  return latest.flatMap((id) => {
    const run = findRun(db, id);
    const first: LogEvent[] = [];
    for (const event of eventsOf(db, run)) if (first.push(event) === FIRST_EVENTS) break;
    return first
      .filter((event) => event.type === type)
      .map((event) => ({ agent: run.bridge, event: event as Logged<Type> }));
  });
}
