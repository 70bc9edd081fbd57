import { outlookOf } from '../controller/context.js';
import type { State } from '../controller/state.js';
import { formatCompact, formatTime, formatUsd } from '../system/text/units.js';

/** The context's size, the next request's cost and the cache's end, for the live view and the status line. */
export function outlookFacts(state: State, now: number): string[] {
  const outlook = outlookOf(state, now);
  if (outlook === undefined) return [];
  const { tokens, nextUsd, coldUsd, coldAt } = outlook;
  const facts = [`context ${formatCompact(tokens)}`];
  if (nextUsd !== undefined) facts.push(`next request ${roughly(nextUsd)}`);
  if (coldAt === undefined) return facts;
  if (now >= coldAt) return [...facts, 'cache is cold'];
  // A time of day stays true while nothing redraws the line.
  const then = coldUsd === undefined ? '' : `, then ${roughly(coldUsd)}`;
  return [...facts, `cache cold at ${formatTime(coldAt).slice(11, 16)}${then}`];
}

function roughly(usd: number): string {
  return `~${formatUsd(Number(usd.toPrecision(2)))}`;
}
