import type { Price } from '../../protocol/capabilities.js';
import type { Summary } from '../../protocol/summary.js';
import { addTokens, type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';
import { type ListedPrice, requestCost } from './cost.js';
import type { Logged, ModelSpend } from './log.js';
import { createRecent, type Recent, recall, remember } from './recent.js';
import type { RequestSizes } from './sizes.js';
import type { Wasted } from './waste.js';

export const UNNAMED_MODEL = 'unknown';

export type CostBasis = 'reported' | 'estimated' | 'unknown';

/** One row of spend. A request that is reported again gives a charge with its new, whole figures. */
export interface Charge {
  ts: number;
  /** The harness's ID of the conversation that pays; empty when it has none. */
  account: string;
  model: string;
  request?: string;
  /** True for the part of a running total that no reported request explains. */
  remainder: boolean;
  tokens: Tokens;
  usd: number | null;
  basis: CostBasis;
  waste?: Wasted;
  sizes?: RequestSizes;
  /** Of a remainder. With it the store can work the remainder out again, once a log has told more of the requests. */
  total?: RunningTotal;
}

/** A running total as the harness gave it. Without `model` it covers all models. */
export interface RunningTotal {
  scope: 'run' | 'conversation';
  model?: string;
  tokens: Tokens;
  usd?: number;
  price?: Price;
}

/** The harness has reported what the charges that were only estimated so far really cost together. */
export interface Settlement {
  account: string;
  model?: string;
  usd: number;
}

export interface Tally {
  tokens: Tokens;
  reportedUsd: number;
  estimatedUsd: number;
  /** The weakest basis of anything in it. */
  basis: CostBasis;
  /** The listed model at whose price it was last estimated, if not at its own. */
  standIn?: string;
}

export interface Account {
  models: Map<string, Tally>;
  /** What earlier runs recorded for this conversation. */
  baseline: ModelSpend[];
  baselineChecked: boolean;
  provisionalRequests: number;
}

interface CountedRequest {
  tokens: Tokens;
  usd: number | null;
  basis: CostBasis;
  provisional: boolean;
}

export interface Meter {
  tokens: Tokens;
  usd: number;
  requests: number;
  accounts: Map<string, Account>;
  counted: Recent<CountedRequest>;
}

/** A usage event, with whose it is and what its model costs. */
export interface Reading {
  usage: Logged<'usage'>;
  account: string;
  model: string;
  price: ListedPrice | undefined;
}

export function createMeter(): Meter {
  return { tokens: toTokens(), usd: 0, requests: 0, accounts: new Map(), counted: createRecent(5000) };
}

/** Harnesses repeat a request's usage, sometimes with a placeholder first, so each bucket counts at its highest. */
export function meterRequest(meter: Meter, { usage, account, model, price }: Reading): Charge | undefined {
  const key = usage.request === undefined ? undefined : `${account}\n${usage.request}`;
  const before = key === undefined ? undefined : recall(meter.counted, key);
  const growth = before ? tokenGrowth(before.tokens, toTokens(usage)) : toTokens(usage);
  const tokens = before ? addTokens(before.tokens, growth) : growth;
  const { usd, basis } = costOf(tokens, usage.cost_usd, before, price);
  // No request is really empty.
  const isPlaceholder = usage.provisional === true || (totalTokens(tokens) === 0 && basis !== 'reported');
  const provisional = isPlaceholder && before?.provisional !== false;

  const payer = accountOf(meter, account);
  const provisionalChange = Number(provisional) - Number(before?.provisional ?? false);
  payer.provisionalRequests = Math.max(0, payer.provisionalRequests + provisionalChange);
  if (key !== undefined) remember(meter.counted, key, { tokens, usd, basis, provisional });
  if (before === undefined) meter.requests += 1;
  else if (totalTokens(growth) + growth.reasoning === 0 && usd === before.usd && basis === before.basis)
    return undefined;

  const tally = tallyOf(payer, model);
  if (before) withdraw(meter, tally, before);
  deposit(meter, tally, growth, usd, basis);
  if (basis === 'estimated') tally.standIn = price?.stand_in;
  return { ts: usage.ts, account, model, request: usage.request, remainder: false, tokens, usd, basis };
}

export function deposit(meter: Meter, tally: Tally, tokens: Tokens, usd: number | null, basis: CostBasis): void {
  tally.tokens = addTokens(tally.tokens, tokens);
  meter.tokens = addTokens(meter.tokens, tokens);
  meter.usd += usd ?? 0;
  if (basis === 'reported') tally.reportedUsd += usd ?? 0;
  else tally.estimatedUsd += usd ?? 0;
  if (basis !== 'reported' && tally.basis !== 'unknown') tally.basis = basis;
}

export function accountOf(meter: Meter, id: string): Account {
  const account = meter.accounts.get(id) ?? {
    models: new Map(),
    baseline: [],
    baselineChecked: false,
    provisionalRequests: 0,
  };
  meter.accounts.set(id, account);
  return account;
}

export function tallyOf(account: Account, model: string): Tally {
  const tally = account.models.get(model) ?? { tokens: toTokens(), reportedUsd: 0, estimatedUsd: 0, basis: 'reported' };
  account.models.set(model, tally);
  return tally;
}

export function talliesByModel(meter: Meter): [string, Tally][] {
  return [...meter.accounts.values()].flatMap((account) => [...account.models]);
}

export function unpricedModels(meter: Meter): string[] {
  const unpriced = new Set<string>();
  for (const { models } of meter.accounts.values()) {
    for (const [model, { basis }] of models) if (basis === 'unknown') unpriced.add(model);
  }
  return [...unpriced];
}

/** For each model whose dollars still rest on another's price, that other model. */
export function standIns(meter: Meter): Record<string, string> | undefined {
  const pairs = talliesByModel(meter).flatMap(([model, { basis, standIn }]) =>
    standIn && basis !== 'reported' ? [[model, standIn]] : [],
  );
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

export function costSummary(meter: Meter): Summary['cost'] {
  const tallies = talliesByModel(meter).map(([, tally]) => tally);
  const hasNoFigure = tallies.every(({ basis, tokens }) => basis === 'estimated' && totalTokens(tokens) === 0);
  if (hasNoFigure && meter.usd === 0) return { usd: null, basis: 'unknown' };
  const isEstimate = tallies.some(({ basis }) => basis !== 'reported');
  const cost = judgeCost(Number(Math.max(0, meter.usd).toPrecision(12)), isEstimate, unpricedModels(meter));
  const stand_ins = standIns(meter);
  return stand_ins ? { ...cost, stand_ins } : cost;
}

/** Says how far a sum of dollars can be trusted. */
export function judgeCost(usd: number, isEstimate: boolean, unpriced: string[]): Summary['cost'] {
  if (unpriced.length === 0) return { usd, basis: isEstimate ? 'estimated' : 'reported' };
  return usd > 0 ? { usd, basis: 'partial', unpriced } : { usd: null, basis: 'unknown', unpriced };
}

function costOf(
  tokens: Tokens,
  reported: number | undefined,
  before: CountedRequest | undefined,
  price: Price | undefined,
): { usd: number | null; basis: CostBasis } {
  const reportedBefore = before?.basis === 'reported' ? before.usd : null;
  if (reported !== undefined || reportedBefore !== null) {
    return { usd: Math.max(reported ?? 0, reportedBefore ?? 0), basis: 'reported' };
  }
  return price ? { usd: requestCost(tokens, price), basis: 'estimated' } : { usd: null, basis: 'unknown' };
}

function withdraw(meter: Meter, tally: Tally, request: CountedRequest): void {
  const held = request.basis === 'reported' ? 'reportedUsd' : 'estimatedUsd';
  const usd = Math.min(request.usd ?? 0, tally[held]);
  tally[held] -= usd;
  meter.usd -= usd;
}
