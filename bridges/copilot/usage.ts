import type { EventOf } from '../../protocol/events.js';
import { asAmount, asCount, asObject, asString, type JsonObject } from '../../protocol/json.js';
import { addTokens, type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';

/** Copilot bills in billionths of an AI credit, and a credit is one cent. */
const NANO_CREDITS_A_DOLLAR = 1e11;

interface Spend {
  tokens: Tokens;
  usd: number;
  requests: number;
}

/** What `session.shutdown` has said so far, by model. It is plain data. */
export interface Totals {
  stated: Map<string, Spend>;
  sum: Map<string, Spend>;
}

const NOTHING: Spend = { tokens: toTokens(), usd: 0, requests: 0 };

export function requestUsage(usage: JsonObject): EventOf<'usage'> {
  const { sourceSessionId, sequence } = asObject(usage.accounting) ?? {};
  // A provider's ID may repeat. A fork keeps the source of the records that it copies.
  const request = sequence === undefined ? asString(usage.apiCallId) : `${sourceSessionId}:${sequence}`;
  const cost_usd = dollarsOf(asObject(usage.copilotUsage)) || undefined;
  return { type: 'usage', request, model: asString(usage.model), cost_usd, ...tokensOf(usage) };
}

/**
 * Adds a shutdown's figures, and tells how many requests were new in them. Older versions count anew at each resume
 * and later ones go on, so a total includes the one before it if it has grown by all of the `replies` between them.
 */
export function addShutdown(totals: Totals, modelMetrics: unknown, replies: number): number {
  const stated = new Map(Object.entries(asObject(modelMetrics) ?? {}).map(([model, each]) => [model, spendOf(each)]));
  const requestsIn = (spends: Totals['stated']): number =>
    [...spends.values()].reduce((n, each) => n + each.requests, 0);
  const goesOn =
    requestsIn(stated) - requestsIn(totals.stated) >= replies &&
    [...totals.stated].every(
      ([model, { tokens }]) => totalTokens(tokenGrowth(stated.get(model)?.tokens ?? toTokens(), tokens)) === 0,
    );
  const earlier: Totals['stated'] = goesOn ? totals.stated : new Map();
  for (const [model, { tokens, usd }] of stated) {
    const before = earlier.get(model) ?? NOTHING;
    addSpend(totals, model, tokenGrowth(before.tokens, tokens), Math.max(0, usd - before.usd));
  }
  totals.stated = stated;
  return requestsIn(stated) - requestsIn(earlier);
}

export function addSpend({ sum }: Totals, model: string, tokens: Tokens, usd = 0): void {
  const known = sum.get(model) ?? NOTHING;
  sum.set(model, { ...known, tokens: addTokens(known.tokens, tokens), usd: known.usd + usd });
}

export function totalEvents({ sum }: Totals): EventOf<'usage'>[] {
  return [...sum].map(([model, { tokens, usd }]) => {
    return { type: 'usage', scope: 'conversation', model, cost_usd: usd || undefined, ...tokens };
  });
}

function spendOf(value: unknown): Spend {
  const metric = asObject(value) ?? {};
  const requests = asCount(asObject(metric.requests)?.count);
  return { tokens: tokensOf(asObject(metric.usage) ?? {}), usd: dollarsOf(metric), requests };
}

function tokensOf(usage: JsonObject): Tokens {
  const [cache_read, cache_write] = [asCount(usage.cacheReadTokens), asCount(usage.cacheWriteTokens)];
  const input = Math.max(0, asCount(usage.inputTokens) - cache_read - cache_write);
  const [output, reasoning] = [asCount(usage.outputTokens), asCount(usage.reasoningTokens)];
  return toTokens({ input, cache_read, cache_write, output, reasoning });
}

/** It is 0 with the user's own provider, and on plans that count premium requests. */
function dollarsOf(billed: JsonObject | undefined): number {
  return asAmount(Number(billed?.totalNanoAiu) / NANO_CREDITS_A_DOLLAR) ?? 0;
}
