import { promptTokens } from '../../protocol/tokens.js';
import type { Charge } from '../controller/meter.js';
import type { Database } from './database.js';
import { rowInserter } from './insert-rows.js';
import type { Schema } from './migrate.js';

/** Lengths and tool names, and no text. A row belongs to the row of `usage` with the same key, if there is one. */
export const SIZES_SCHEMA: Schema = {
  name: 'sizes',
  migrations: [
    `
    CREATE TABLE request_sizes (
      conversation TEXT NOT NULL,
      harness TEXT NOT NULL,
      request TEXT NOT NULL,
      agent TEXT NOT NULL,
      is_first INTEGER NOT NULL,
      texts TEXT NOT NULL,
      PRIMARY KEY (conversation, harness, request)
    ) WITHOUT ROWID;
    `,
  ],
};

/** Joins `usage` to its sizes. A request with no ID is known by its time and the size of its prompt. */
export const JOIN_SIZES = `LEFT JOIN request_sizes AS sizes
  ON sizes.conversation = usage.conversation AND sizes.harness = usage.harness
  AND sizes.request = coalesce(usage.request, usage.ts || ':' || (input + cache_read + cache_write))`;

/** `unnamed` is the conversation of charges that name none. */
export type SizeWriter = (harness: string, charges: readonly Charge[], unnamed?: string) => void;

/** Of two reports of a request the fuller one stays, since a reader that starts midway has missed some texts. */
export function createSizeWriter(db: Database): SizeWriter {
  const upsert = rowInserter(
    db,
    (values) => `INSERT INTO request_sizes VALUES ${values}
      ON CONFLICT DO UPDATE SET agent = excluded.agent, is_first = excluded.is_first, texts = excluded.texts
      WHERE length(excluded.texts) > length(texts)`,
  );
  return (harness, charges, unnamed = '') => {
    const rows: unknown[][] = [];
    for (const { account, request, ts, tokens, sizes } of charges) {
      if (sizes === undefined) continue;
      const key = request ?? `${ts}:${promptTokens(tokens)}`;
      rows.push([account || unnamed, harness, key, sizes.agent, Number(sizes.isFirst), JSON.stringify(sizes.texts)]);
    }
    upsert(rows);
  };
}
