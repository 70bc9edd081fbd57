import { addTokens, type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';
import { baseCost } from '../controller/cost.js';
import { type CostBasis, type RunningTotal, UNNAMED_MODEL } from '../controller/meter.js';
import type { Database } from './database.js';

export interface UsageRow extends Tokens {
  id: number;
  run: number;
  conversation: string;
  request: string | null;
  source: string;
  remainder: number;
  ts: number;
  logged_at: number | null;
  model: string;
  usd: number | null;
  basis: CostBasis;
  waste: string | null;
  waste_share: number | null;
  total: string | null;
}

type RowOfRun = UsageRow & { started_at: number };

export const UPDATE_USAGE = `
  UPDATE usage SET request = @request, logged_at = @logged_at, model = @model, input = @input, cache_read = @cache_read,
    cache_write = @cache_write, cache_write_1h = @cache_write_1h, output = @output, reasoning = @reasoning, usd = @usd,
    basis = @basis, waste = @waste, waste_share = @waste_share
  WHERE id = @id`;

/** Far below any price, and above the noise of adding prices up. */
const ROUNDING = 1e-9;
/** A harness may write a request to its log a moment after it has printed the total. */
const LOG_LAG_MS = 250;

/**
 * Makes a conversation's spend count once where a live run and a log tell it differently. It works from the stored
 * rows alone, so the order of their arrival does not matter. With nothing imported it costs one look-up.
 */
export function createReconciler(
  db: Database,
  writer: 'live' | 'import',
): (harness: string, conversation: string) => void {
  const histories = db.prepare<[string, string], { other: string; until: number }>(
    'SELECT other, until FROM histories WHERE conversation = ? AND harness = ?',
  );
  const rowsOf = db.prepare<[string, string], RowOfRun>(`
    SELECT usage.*, started_at FROM usage JOIN runs ON runs.key = run WHERE usage.conversation = ? AND harness = ?`);
  const hasDoubts = db.prepare(
    'SELECT 1 FROM usage WHERE conversation = ? AND harness = ? AND (remainder OR logged_at IS NULL) LIMIT 1',
  );
  const update = db.prepare(UPDATE_USAGE);
  const remove = db.prepare('DELETE FROM usage WHERE id = ?');

  return (harness, conversation) => {
    const related = histories.all(conversation, harness);
    if (related.length === 0 || hasDoubts.get(conversation, harness) === undefined) return;
    const rows = related
      .flatMap(({ other, until }) => rowsUntil(rowsOf.all(other, harness), other === conversation ? Infinity : until))
      .sort(byTime);
    const changed = new Set<UsageRow>();
    const merged = new Set<UsageRow>();
    mergeNamesakes(rows, conversation, (row) => row.started_at, { changed, merged });
    // What a log that was just read does not have from the run's time, the run had from a recording.
    if (writer === 'import') mergeNamesakes(rows, conversation, () => 0, { changed, merged });
    const kept = rows.filter((row) => !merged.has(row));
    for (const [place, row] of kept.entries()) {
      if (row.total !== null && row.conversation === conversation) restate(row, kept.slice(0, place), changed);
    }
    for (const row of merged) remove.run(row.id);
    for (const row of changed) update.run(row);
  };
}

/** One request from two reports of it: each bucket at its highest, and a reported cost before an estimate. */
export function combined(row: UsageRow, other: Pick<UsageRow, keyof Tokens | Judged>): UsageRow {
  const growth = tokenGrowth(row, other);
  const isFuller = other.usd !== null && (row.usd === null || totalTokens(other) >= totalTokens(row));
  const { usd, basis, model } = row.basis !== 'reported' && isFuller ? other : row;
  const { waste, waste_share } = other.waste === null ? row : other;
  return {
    ...row,
    ...addTokens(row, growth),
    usd,
    basis,
    model: model === UNNAMED_MODEL ? other.model : model,
    waste,
    waste_share,
  };
}

export function hasSamePrompt(a: Tokens, b: Tokens): boolean {
  return a.input === b.input && a.cache_read === b.cache_read && a.cache_write === b.cache_write;
}

type Judged = 'usd' | 'basis' | 'model' | 'waste' | 'waste_share';

function timeOf(row: UsageRow): number {
  return row.logged_at ?? row.ts + (row.remainder ? LOG_LAG_MS : 0);
}

function byTime(a: UsageRow, b: UsageRow): number {
  return timeOf(a) - timeOf(b) || a.remainder - b.remainder || a.id - b.id;
}

/** The past that a fork took along: the requests up to then, and the totals that closed them. */
function rowsUntil(rows: RowOfRun[], until: number): RowOfRun[] {
  const end = rows.sort(byTime).findIndex((row) => !row.remainder && timeOf(row) > until);
  return end === -1 ? rows : rows.slice(0, end);
}

/** A stream may name a request otherwise than the log does, or not at all. Its prompt is the same in both. */
function mergeNamesakes(
  rows: RowOfRun[],
  conversation: string,
  earliest: (row: RowOfRun) => number,
  { changed, merged }: Record<'changed' | 'merged', Set<UsageRow>>,
): void {
  const unlogged = rows.filter((row) => !row.remainder && row.logged_at === null && row.conversation === conversation);
  const logged = unlogged.length === 0 ? [] : rows.filter((row) => !row.remainder && row.source === 'import');
  for (const row of unlogged) {
    const from = earliest(row);
    const namesake = logged.find((other) => hasSamePrompt(row, other) && timeOf(other) >= from && !merged.has(other));
    if (namesake === undefined) continue;
    Object.assign(row, combined(row, namesake), { request: namesake.request, logged_at: namesake.logged_at });
    merged.add(namesake);
    changed.add(row);
  }
}

/** A remainder is its total, less all that stands before it and is part of that total. */
function restate(remainder: UsageRow, before: UsageRow[], changed: Set<UsageRow>): void {
  const total = JSON.parse(remainder.total ?? '') as RunningTotal;
  const parts = partsOf(total, remainder.run, before);
  const counted = parts.reduce(addTokens, toTokens());
  const tokens = tokenGrowth(counted, total.tokens);
  // A total that knows of fewer cache reads than its requests do has the others in its input.
  tokens.input = Math.max(0, tokens.input - Math.max(0, counted.cache_read - total.tokens.cache_read));
  const isEmpty = totalTokens(tokens) === 0;
  const estimate = isEmpty ? 0 : total.price ? baseCost(tokens, total.price) : null;
  const was = { ...remainder };
  Object.assign(remainder, tokens, { usd: estimate, basis: estimate === null ? 'unknown' : 'estimated' });

  const isStale = totalTokens(total.tokens) > 0 && totalTokens(total.tokens) < totalTokens(counted);
  if (total.usd !== undefined && !isStale) settle(total.usd, remainder, parts, changed);
  else if (isEmpty) remainder.basis = 'reported';
  if (JSON.stringify(was) !== JSON.stringify(remainder)) changed.add(remainder);
}

function partsOf(total: RunningTotal, run: number, before: UsageRow[]): UsageRow[] {
  const start = total.scope === 'run' ? before.findIndex((row) => row.run === run) : 0;
  return (start === -1 ? [] : before.slice(start)).filter(
    (row) =>
      (total.scope === 'conversation' || row.run === run || row.source === 'import') &&
      (total.model === undefined || isSameModel(row.model, total.model)),
  );
}

/** The harness's own figure wins: the rows that were only estimated share what is left of it. */
function settle(usd: number, remainder: UsageRow, parts: UsageRow[], changed: Set<UsageRow>): void {
  const open = parts.filter((row) => row.basis !== 'reported');
  const left = usd - parts.reduce((sum, row) => sum + (row.basis === 'reported' ? (row.usd ?? 0) : 0), 0);
  if (open.length === 0 || left < ROUNDING) {
    Object.assign(remainder, { usd: left < ROUNDING ? 0 : left, basis: 'reported' });
    return;
  }
  const sharers = [...open, remainder];
  const isPriced = sharers.every((row) => row.usd !== null) && sharers.some((row) => row.usd);
  const weights = sharers.map((row) => (isPriced ? (row.usd ?? 0) : totalTokens(row) + 1));
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  for (const [index, row] of sharers.entries()) {
    Object.assign(row, { usd: (left * (weights[index] ?? 0)) / whole, basis: 'reported' });
    changed.add(row);
  }
}

/** A total may name a model without its release date, or with a cloud's prefix. */
function isSameModel(a: string, b: string): boolean {
  if (a === b) return true;
  const [x, y] = [a, b].map((name) => name.replace(/[-@]\d{8}.*$/, '')) as [string, string];
  return x.endsWith(y) || y.endsWith(x);
}
