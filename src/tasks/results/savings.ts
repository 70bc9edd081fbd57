import { toTokens } from '../../../protocol/tokens.js';
import { baseCost } from '../../controller/cost.js';
import { type Attempt, summariesOf, type TaskState } from '../state.js';
import { totalCost, totalSummary, wholeUsd } from './total-summary.js';

/** Always an estimate. Each figure is null when it is unknown. */
export interface Savings {
  estimate: true;
  top_rung: string;
  /** What the top rung alone would have cost. */
  top_rung_usd: number | null;
  /** Where that figure is from: the top rung's own attempts, a cheaper rung's tokens, or the task that was reused. */
  method: 'measured' | 'repriced' | 'earlier_task' | null;
  overhead_usd: number;
  /** Less the spend and the overhead. A loss is negative. */
  net_usd: number | null;
}

export function savingsOf(state: TaskState, winner: Attempt | undefined, overhead_usd: number): Savings {
  const top_rung = state.spec.ladder.at(-1)?.id ?? '';
  const [top_rung_usd = null, method = null] = topRungAlone(state, top_rung, winner) ?? [];
  const spent = wholeUsd(totalCost(summariesOf(state.attempts)));
  const net = top_rung_usd === null || spent === null ? null : top_rung_usd - spent - overhead_usd;
  const net_usd = net === null ? null : Number(net.toFixed(12));
  return {
    estimate: true,
    top_rung,
    top_rung_usd,
    method: top_rung_usd === null ? null : method,
    overhead_usd,
    net_usd,
  };
}

function topRungAlone(
  state: TaskState,
  top: string,
  winner: Attempt | undefined,
): [number | null, Savings['method']] | undefined {
  if (winner?.kind === 'reuse') return [state.originalTopUsd ?? null, 'earlier_task'];
  const final = winner ?? state.attempts.findLast(({ rung, verdict }) => rung === top && verdict === 'FAIL');
  if (final === undefined) return undefined;
  const line = summariesOf(state.attempts.filter(({ workspace }) => workspace === final.workspace));
  if (final.rung === top) return [wholeUsd(totalCost(line)), 'measured'];
  // The top rung is not assumed to need the repairs that a cheaper one did.
  const first = summariesOf(
    state.attempts.filter(({ workspace, slot }) => workspace === final.workspace && slot.startsWith('0/')),
  );
  const { tokens, models } = totalSummary(first);
  return state.topPrice && models.length > 0 ? [baseCost(toTokens(tokens), state.topPrice), 'repriced'] : undefined;
}
