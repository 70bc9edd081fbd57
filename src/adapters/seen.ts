import type { LogEvent, Logged } from '../controller/log.js';
import type { Database } from '../store/database.js';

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
  return db
    .prepare<[number, string], { agent: string; data: string }>(`
      SELECT bridge AS agent, data
      FROM (SELECT bridge, max(key) AS key FROM runs WHERE source != 'import' GROUP BY bridge) latest
        CROSS JOIN events ON events.run = latest.key
      WHERE seq <= ? AND data ->> 'type' = ? ORDER BY agent, seq`)
    .all(FIRST_EVENTS, type)
    .map(({ agent, data }) => ({ agent, event: JSON.parse(data) as Logged<Type> }));
}
