import { addTokens, type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';

const REMEMBERED = 64;

/** One report of a running total, with the size of the request that it came after. A list of them is plain data. */
export interface Count {
  stated: number;
  step: number;
  /** The total, or what it should have been when it was stale. */
  reached: Tokens;
  /** What the next total had beyond its own request. */
  skipped?: Tokens;
}

export interface Spend {
  tokens: Tokens;
  /** The size of the total after it, which tells it from any other request of its turn. */
  at: number;
}

/**
 * What is new in a running total. A harness may repeat a total, send an old one late, leave it stale, begin to count
 * anew, or let two counters take turns. So a request counts as itself, and its total only says whether it is new.
 */
export function countSpend(counts: Count[], total: Tokens, last: Tokens | undefined): Spend | undefined {
  const [stated, step] = [totalTokens(total), last ? totalTokens(last) : 0];
  const same = counts.filter((count) => count.stated === stated);
  if (same.some((count) => step === 0 || count.step === 0 || count.step === step)) return undefined;
  const stale = same.at(-1);
  const reached = stale && last ? addTokens(stale.reached, last) : total;
  const at = totalTokens(reached);
  const previous = counts.at(-1);
  const growth = previous && totalTokens(previous.reached) <= at ? tokenGrowth(previous.reached, reached) : undefined;
  const continued = counts.findLast((count) => totalTokens(count.reached) === at - step);
  if (continued) continued.skipped = undefined;
  else if (previous && growth && last && totalTokens(growth) > step) previous.skipped = tokenGrowth(last, growth);
  if (counts.push({ stated, step, reached }) > REMEMBERED) counts.shift();
  const tokens = last ?? growth ?? total;
  return totalTokens(tokens) > 0 ? { tokens, at } : undefined;
}

/** At a turn's end, a total that jumped and was never gone back to stood for requests that had no report. */
export function closeCounts(counts: Count[]): Spend | undefined {
  const jumps = counts.flatMap(({ skipped }) => skipped ?? []);
  const at = totalTokens(counts.at(-1)?.reached ?? toTokens()) + 1;
  for (const count of counts) count.skipped = undefined;
  // The next turn may count anew, and begin just as an earlier one did.
  const kept = counts.filter((count) => count.stated !== count.step || count === counts.at(-1));
  counts.splice(0, counts.length, ...kept);
  return jumps.length > 0 ? { tokens: jumps.reduce(addTokens), at } : undefined;
}
