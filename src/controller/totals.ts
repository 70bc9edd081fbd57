import { addTokens, type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';
import { baseCost } from './cost.js';
import {
  type Account,
  accountOf,
  type Charge,
  deposit,
  type Meter,
  type Reading,
  type Settlement,
  type Tally,
  tallyOf,
} from './meter.js';

interface Spend {
  tokens: Tokens;
  usd: number;
}

/** A running total adds only what this run, and for a whole conversation earlier runs, have not counted yet. */
export function meterTotal(meter: Meter, reading: Reading): { charge?: Charge; settlement?: Settlement } {
  const { usage, account: id, model, price } = reading;
  const account = accountOf(meter, id);
  const covered = (): Tally[] =>
    [...account.models].filter(([name]) => usage.model === undefined || name === usage.model).map(([, tally]) => tally);
  const counted = sumTokens(covered());
  const total = { tokens: toTokens(usage), usd: usage.cost_usd ?? 0 };
  const earlier = usage.scope === 'conversation' ? earlierSpend(account, usage.model, total, counted) : undefined;
  const ofThisRun = earlier ? tokenGrowth(earlier.tokens, total.tokens) : total.tokens;
  const tokens = tokenGrowth(counted, ofThisRun);
  const hasTokens = totalTokens(total.tokens) > 0;
  const isStale = hasTokens && totalTokens(ofThisRun) < totalTokens(counted);
  if (hasTokens && !isStale) account.provisionalRequests = 0;

  const row = { ...remainderOf(reading), tokens };
  const alreadyReported = covered().reduce((sum, tally) => sum + tally.reportedUsd, 0) + (earlier?.usd ?? 0);
  const newlyReported = usage.cost_usd === undefined || isStale ? undefined : usage.cost_usd - alreadyReported;
  const isSettled = covered().every((tally) => tally.basis === 'reported');
  const isNothingNew = totalTokens(tokens) + tokens.reasoning === 0;

  if (newlyReported !== undefined && newlyReported > -ROUNDING && isSettled) {
    if (isNothingNew && newlyReported < ROUNDING) return {};
    const usd = Math.max(0, newlyReported);
    deposit(meter, tallyOf(account, model), tokens, usd, 'reported');
    return { charge: { ...row, usd, basis: 'reported' } };
  }

  const estimate = price ? { usd: baseCost(tokens, price), basis: 'estimated' as const } : UNKNOWN_COST;
  if (!isNothingNew) {
    deposit(meter, tallyOf(account, model), tokens, estimate.usd, estimate.basis);
    tallyOf(account, model).standIn = price?.stand_in;
  }
  const charge = isNothingNew ? undefined : { ...row, ...estimate };
  if (newlyReported === undefined || newlyReported < ROUNDING) return { charge };
  settle(meter, covered(), newlyReported);
  return { charge, settlement: { account: id, model: usage.model, usd: newlyReported } };
}

/** The row that holds what a total has above the requests. The same total always names the same row. */
export function remainderOf({ usage, account, model, price }: Reading): Omit<Charge, 'tokens' | 'usd' | 'basis'> {
  const tokens = toTokens(usage);
  const scope = usage.scope === 'run' ? 'run' : 'conversation';
  const request = `total:${usage.model ?? ''}:${totalTokens(tokens)}:${usage.cost_usd ?? 0}`;
  const total = { scope, model: usage.model, tokens, usd: usage.cost_usd, price } as const;
  return { ts: usage.ts, account, model, request, remainder: true, total };
}

const ROUNDING = 1e-12;
const UNKNOWN_COST = { usd: null, basis: 'unknown' } as const;

function earlierSpend(account: Account, model: string | undefined, total: Spend, counted: Tokens): Spend | undefined {
  const rows = account.baseline.filter((row) => model === undefined || row.model === model);
  const earlier = { tokens: sumTokens(rows), usd: rows.reduce((sum, row) => sum + row.usd, 0) };
  const didWork = model === undefined || totalTokens(counted) > 0;
  if (account.baselineChecked || !didWork) return earlier;

  // New work that leaves the total no higher than before means that the harness began counting anew.
  account.baselineChecked = true;
  const size = (spend: Spend): number => (totalTokens(total.tokens) > 0 ? totalTokens(spend.tokens) : spend.usd);
  if (size(total) > size(earlier)) return earlier;
  account.baseline = [];
  return undefined;
}

function settle(meter: Meter, tallies: Tally[], usd: number): void {
  const open = tallies.filter((tally) => tally.basis !== 'reported');
  meter.usd += usd;
  for (const tally of open) {
    meter.usd -= tally.estimatedUsd;
    tally.reportedUsd += usd / open.length;
    tally.estimatedUsd = 0;
    tally.basis = 'reported';
  }
}

function sumTokens(rows: readonly { tokens: Tokens }[]): Tokens {
  return rows.reduce((sum, row) => addTokens(sum, row.tokens), toTokens());
}
