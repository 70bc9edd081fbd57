import { toTokens } from '../../../protocol/tokens.js';
import { baseCost } from '../../controller/cost.js';
import type { RungOutcome } from '../../store/task-records/records.js';
import { type Attempt, summariesOf } from '../state.js';
import type { Task } from '../task.js';
import { priceForEstimates } from './rung-price.js';
import { totalCost, totalSummary, wholeUsd } from './total-summary.js';

/** What the top rung alone would have cost. */
export interface TopRungCost {
  usd: number;
  /** From its own attempts, a cheaper rung's tokens at its price, its mean in this repository, or nothing for a reuse. */
  method: 'measured' | 'repriced' | 'history' | 'earlier_task';
  standIn?: string;
}

export function estimateTopRung(
  { state, context, keeper }: Task,
  winner: Attempt | undefined,
): TopRungCost | undefined {
  const top = state.spec.ladder.at(-1);
  const final = winner ?? state.attempts.findLast(({ rung, verdict }) => rung === top?.id && verdict === 'FAIL');
  if (top === undefined || final === undefined) return undefined;
  const line = state.attempts.filter(({ workspace }) => workspace === final.workspace);
  if (final.rung === top.id) {
    const usd = wholeUsd(totalCost(summariesOf(line)));
    return usd === null ? undefined : { usd, method: 'measured' };
  }
  // The top rung alone would have reused the result too. The task that made it has claimed the saving.
  if (final.kind === 'reuse' || final.kind === 'merge') return { usd: 0, method: 'earlier_task' };
  // The top rung is not assumed to need the repairs that a cheaper one did.
  const { tokens, models } = totalSummary(summariesOf(line.filter(({ slot }) => slot === line[0]?.slot)));
  const priced = models.length > 0 ? priceForEstimates(context.prices, top, state.topPrice) : undefined;
  if (priced) return { usd: baseCost(toTokens(tokens), priced.price), method: 'repriced', standIn: priced.standIn };
  const usd = meanUsd(keeper.outcomes(state.spec.cwd).filter(({ rung }) => rung === top.id));
  return usd === undefined ? undefined : { usd, method: 'history' };
}

export function meanUsd(outcomes: readonly RungOutcome[]): number | undefined {
  const costs = outcomes.flatMap(({ usd }) => usd ?? []);
  return costs.length === 0 ? undefined : costs.reduce((sum, cost) => sum + cost) / costs.length;
}
