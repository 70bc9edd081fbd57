import type { Database } from '../../store/database.js';

/** A reason to think that a log lacks some usage. A later line, or another log, may lift it. */
export interface Doubt {
  account: string;
  /** Of the line that raised it. */
  offset: number;
  /** Null when it only says that `agent` has been met. */
  reason: string | null;
  /** The sub-agent whose log would lift it. */
  agent: string | null;
  /** A total from this time on would lift it. */
  since: number | null;
}

/** All the doubts of a log from an offset on. They replace those that an earlier reading had there. */
export interface LogDoubts {
  from: number;
  doubts: Doubt[];
}

export function storeDoubts(db: Database): {
  /** Gives the conversations whose doubts may have changed. */
  write(path: string, harness: string, found: LogDoubts): string[];
  reasonsOf(harness: string, conversation: string): string[];
} {
  const remove = db
    .prepare<[string, number], string>('DELETE FROM doubts WHERE path = ? AND at >= ? RETURNING conversation')
    .pluck();
  const insert = db.prepare('INSERT INTO doubts VALUES (@path, @offset, @harness, @account, @reason, @agent, @since)');
  const reasons = db
    .prepare<[object], string>(`
      WITH own AS (SELECT * FROM doubts WHERE conversation = @conversation AND harness = @harness)
      SELECT DISTINCT reason FROM own WHERE reason NOT NULL
        AND (agent IS NULL OR agent NOT IN (SELECT agent FROM own WHERE reason IS NULL))
        AND (since IS NULL OR since > (SELECT coalesce(max(logged_at), 0) FROM usage
          WHERE conversation = @conversation AND harness = @harness AND remainder))`)
    .pluck();
  return {
    write(path, harness, { from, doubts }) {
      const lifted = remove.all(path, from);
      for (const doubt of doubts) insert.run({ ...doubt, path, harness });
      return [...lifted, ...doubts.map(({ account }) => account)];
    },
    reasonsOf: (harness, conversation) => reasons.all({ harness, conversation }),
  };
}
