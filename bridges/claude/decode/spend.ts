import { asAmount, asCount, asObject } from '../../../protocol/json.js';
import { addTokens, type Tokens, tokenGrowth, totalTokens } from '../../../protocol/tokens.js';

export interface Spend {
  tokens: Tokens;
  /** Unknown when Claude Code gave no price, or only guessed one. */
  usd: number | undefined;
}

export type SpendByModel = ReadonlyMap<string, Spend>;

/** Reads a `modelUsage` table. */
export function readSpend(table: unknown): SpendByModel | undefined {
  const models = asObject(table);
  if (!models) return undefined;
  const spend = new Map<string, Spend>();
  for (const [model, value] of Object.entries(models)) {
    const row = asObject(value) ?? {};
    const tokens = {
      input: asCount(row.inputTokens),
      cache_read: asCount(row.cacheReadInputTokens),
      cache_write: asCount(row.cacheCreationInputTokens),
      cache_write_1h: asCount(row.cacheCreationEphemeral1hInputTokens),
      output: asCount(row.outputTokens),
      reasoning: asCount(row.thinkingTokens),
    };
    spend.set(model, { tokens, usd: row.costBasis === 'unknown' ? undefined : asAmount(row.costUSD) });
  }
  return spend;
}

/** Adds up the rows that have one name. */
export function sumByModel(rows: Iterable<readonly [string, Spend]>): SpendByModel {
  const sums = new Map<string, Spend>();
  for (const [model, row] of rows) {
    const sum = sums.get(model);
    const usd = sum?.usd === undefined || row.usd === undefined ? undefined : sum.usd + row.usd;
    sums.set(model, sum ? { tokens: addTokens(sum.tokens, row.tokens), usd } : row);
  }
  return sums;
}

export function spendSince(before: SpendByModel, after: SpendByModel): SpendByModel {
  const growth = new Map<string, Spend>();
  for (const [model, row] of after) {
    const earlier = before.get(model);
    const tokens = earlier ? tokenGrowth(earlier.tokens, row.tokens) : row.tokens;
    const usd = row.usd === undefined ? undefined : Math.max(0, row.usd - (earlier?.usd ?? 0));
    if (totalTokens(tokens) > 0) growth.set(model, { tokens, usd });
  }
  return growth;
}
