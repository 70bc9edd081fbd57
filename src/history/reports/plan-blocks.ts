import type { Database } from '../../store/database.js';
import { SLOT_MS } from '../../store/ledger-schema.js';

const HOUR_MS = 3_600_000;
export const BLOCK_MS = 5 * HOUR_MS;

/**
 * A plan's allowance is counted in blocks of five hours, and each agent has its own plan. A block begins at the whole
 * hour of the first request after the last block. This gives the start of the block that holds an agent's slot.
 */
export function blockFinder(db: Database): (agent: string, slot: number) => number {
  const starts = new Map<string, Map<number, number>>();
  const activeHours = db.prepare<[], [string, number]>(`
    SELECT DISTINCT bridge, slot / ${HOUR_MS / SLOT_MS} * ${HOUR_MS} AS hour
    FROM spend CROSS JOIN runs ON runs.key = run WHERE entries > 0 ORDER BY bridge, hour`);
  let start = 0;
  for (const [agent, hour] of activeHours.raw().all()) {
    if (!starts.has(agent) || hour >= start + BLOCK_MS) start = hour;
    starts.set(agent, (starts.get(agent) ?? new Map()).set(hour, start));
  }
  return (agent, slot) => {
    const hour = Math.floor((slot * SLOT_MS) / HOUR_MS) * HOUR_MS;
    return starts.get(agent)?.get(hour) ?? hour;
  };
}
