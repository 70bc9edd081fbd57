import type { Database } from '../../../store/database.js';
import { listDecisions, type StoredDecision } from '../../../store/run-queries.js';

const RECENT = 20;
const PAGE = 200;

export interface News {
  decisions: StoredDecision[];
  /** Where to go on from. */
  position: number;
  hasMore: boolean;
  /** It differs after any write to the store. */
  version: unknown;
}

/** The next decisions after a position, or with no position the latest few. */
export function news(db: Database, { after }: { after?: number }): News {
  const newest = db.prepare<[], number>("SELECT seq FROM sqlite_sequence WHERE name = 'decisions'").pluck().get() ?? 0;
  // A position that this store never reached is from one that it replaced.
  const start = after !== undefined && after > newest ? 0 : after;
  const decisions = listDecisions(
    db,
    start === undefined ? { limit: RECENT } : { after: start, limit: PAGE, earliest: true },
  );
  return {
    decisions,
    position: decisions.at(-1)?.position ?? newest,
    hasMore: decisions.length === PAGE,
    version: `${db.name} ${db.pragma('data_version', { simple: true })}`,
  };
}
