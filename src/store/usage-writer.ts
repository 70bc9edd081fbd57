import type { Charge, Settlement } from '../controller/meter.js';
import type { Database } from './database.js';
import { rowInserter } from './insert-rows.js';
import { createReconciler } from './reconcile.js';

/** Whose charges they are. */
export interface Payer {
  /** The run's key in the store, and its ID. */
  key: number;
  id: string;
  harness: string;
  source: string;
}

export interface UsageWriter {
  write(payer: Payer, spend: readonly (Charge | Settlement)[]): void;
}

const BUCKETS = ['input', 'cache_read', 'cache_write', 'cache_write_1h', 'output', 'reasoning'] as const;
const OPEN_ROWS = `run = @run AND basis IN ('estimated', 'unknown') AND conversation = @conversation
  AND (@model IS NULL OR model = @model)`;
const SIZE = '(input + cache_read + cache_write + output + 1.0)';

/** For `rowInserter`, with the rows that `usageRow` gives. */
export const insertUsage = (values: string): string => `
  INSERT INTO usage (run, harness, conversation, request, source, remainder, ts, model, ${BUCKETS.join()}, usd, basis,
    waste, waste_share, total, logged_at)
  VALUES ${values}`;

/** A request is known by its harness, conversation and ID, so it counts once whoever reports it. */
export function createUsageWriter(db: Database): UsageWriter {
  const upsert = rowInserter(
    db,
    (values) => `${insertUsage(values)}
    ON CONFLICT DO UPDATE SET ${BUCKETS.map((bucket) => `${bucket} = max(${bucket}, excluded.${bucket})`).join()},
      usd = CASE WHEN basis = excluded.basis THEN max(usd, excluded.usd)
        WHEN basis = 'reported' OR excluded.usd IS NULL THEN usd ELSE excluded.usd END,
      basis = CASE WHEN basis = 'reported' OR excluded.usd IS NULL THEN basis ELSE excluded.basis END,
      run = iif(source = 'import', excluded.run, run), source = iif(source = 'import', excluded.source, source),
      waste = coalesce(excluded.waste, waste), waste_share = coalesce(excluded.waste_share, waste_share)`,
  );
  const measure = db.prepare<[object], { usd: number; size: number; unpriced: number }>(`
    SELECT total(usd) AS usd, total(${SIZE}) AS size, count(*) - count(usd) AS unpriced FROM usage WHERE ${OPEN_ROWS}`);
  const apportion = db.prepare(`
    UPDATE usage SET usd = coalesce(usd, 0) * @perDollar + ${SIZE} * @perToken, basis = 'reported' WHERE ${OPEN_ROWS}`);
  const reconcile = createReconciler(db, 'live');

  const settle = ({ key, id }: Payer, { account, model, usd }: Settlement): void => {
    const rows = { run: key, conversation: account || id, model: model ?? null };
    const open = measure.get(rows);
    if (open === undefined || open.size === 0) return;
    const byEstimate = open.unpriced === 0 && open.usd > 0;
    apportion.run({ ...rows, perDollar: byEstimate ? usd / open.usd : 0, perToken: byEstimate ? 0 : usd / open.size });
  };

  return {
    write(payer, spend) {
      const conversations = new Set<string>();
      const rows: unknown[][] = [];
      for (const item of spend) {
        conversations.add(item.account);
        if ('tokens' in item) rows.push(usageRow(payer, item));
        else {
          upsert(rows.splice(0));
          settle(payer, item);
        }
      }
      upsert(rows);
      for (const conversation of conversations) reconcile(payer.harness, conversation);
    },
  };
}

export function usageRow({ key, id, harness, source }: Payer, charge: Charge, loggedAt?: number): unknown[] {
  const { account, request, remainder, ts, model, tokens, usd, basis, waste, total } = charge;
  return [
    key,
    harness,
    account || id,
    request ?? null,
    source,
    Number(remainder),
    ts,
    model,
    ...BUCKETS.map((bucket) => tokens[bucket]),
    usd,
    basis,
    waste?.kind ?? null,
    waste?.share ?? null,
    total ? JSON.stringify(total) : null,
    loggedAt ?? null,
  ];
}
