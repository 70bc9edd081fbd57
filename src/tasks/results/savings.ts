import { summariesOf, type TaskState } from '../state.js';
import type { TopRungCost } from './top-rung.js';
import { totalCost, wholeUsd } from './total-summary.js';

/** Always an estimate. Each figure is null when it is unknown. */
export interface Savings {
  estimate: true;
  top_rung: string;
  /** What the top rung alone would have cost. */
  top_rung_usd: number | null;
  method: TopRungCost['method'] | null;
  /** The model whose list price stands in for the top rung's. */
  priced_as?: string;
  overhead_usd: number;
  /** Less the spend and the overhead. A loss is negative. */
  net_usd: number | null;
}

/** Unproven work may have to be done again, so it can show a loss but never a saving. */
export function savingsOf(
  state: TaskState,
  top: TopRungCost | undefined,
  overhead_usd: number,
  isUnproven: boolean,
): Savings {
  const spent = wholeUsd(totalCost(summariesOf(state.attempts)));
  const gross = top === undefined || spent === null ? undefined : top.usd - spent;
  const claimed = gross !== undefined && isUnproven ? Math.min(gross, 0) : gross;
  return {
    estimate: true,
    top_rung: state.spec.ladder.at(-1)?.id ?? '',
    top_rung_usd: top?.usd ?? null,
    method: top?.method ?? null,
    priced_as: top?.standIn,
    overhead_usd,
    net_usd: claimed === undefined ? null : Number((claimed - overhead_usd).toFixed(12)),
  };
}
