// What the terminal and the dashboard both say.
import { formatCost, formatPercent, plural } from '../../../system/text/units.js';
import type { FalsePass, ModelResult, PairResult } from './answer.js';

export const NO_FIX = 'The repository no longer has this commit.';

export interface Point {
  model: string;
  rate: number;
  /** The mean for a task. */
  usd: number;
}

/** What is plotted: the models whose cost is known. */
export function pointsOf(models: readonly ModelResult[]): Point[] {
  return models.flatMap(({ model, cost_usd, tasks, solve_rate: rate }) =>
    cost_usd === null || rate === null ? [] : { model, rate, usd: cost_usd / tasks },
  );
}

export function verdictWord(solved: boolean | null): string {
  return solved === null ? 'no verdict' : solved ? 'solved' : 'not solved';
}

export function rangeText({ low, high }: ModelResult['interval']): string {
  return `${Math.round(low * 100)}-${formatPercent(high)}`;
}

export function costPerSolvedText({ cost, solved }: ModelResult): string {
  return solved === 0 ? '-' : formatCost({ ...cost, usd: cost.usd === null ? null : cost.usd / solved });
}

export function harnessText({ agent, harness_versions }: ModelResult): string {
  return `${agent} ${harness_versions.join(', ')}`.trim();
}

export function gapText({ wins, losses, p_value, could_be_chance }: PairResult): string {
  if (wins === losses) return 'none';
  const chance = p_value < 0.001 ? 'p < 0.001' : `p = ${Number(p_value.toPrecision(2))}`;
  return `${could_be_chance ? 'could be chance' : 'is hardly chance'} (${chance})`;
}

export function falsePassText({ failed, passed, rate, interval }: FalsePass): string {
  if (rate === null) return 'The false-pass rate is not measured: no try failed on a task whose own tests were green.';
  return [
    `False-pass rate: ${formatPercent(rate)} (95% range ${rangeText(interval)}).`,
    `Your tests, as they were before the real fix, passed ${passed} of ${plural(failed, 'wrong attempt')}.`,
  ].join('\n');
}
