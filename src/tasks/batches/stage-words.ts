import type { StageLine } from '../../view/board.js';
import { UNPROVEN } from '../proof/proof.js';
import { withDepths } from './graph.js';
import type { BatchRow } from './rows.js';

/** How a stage stands, in a word or two. */
export function resultWords({ state, summary, approvals }: BatchRow): string {
  if (state === 'waiting') return 'needs approval';
  if (state === 'running' || summary === undefined) return state.replace('_', ' ');
  if (summary.result === 'waiting') return approvals?.at(-1)?.decision ?? 'waiting';
  if (summary.result === 'asked') return 'needs an answer';
  return summary.result === 'verified' && summary.proof?.length === 0 ? UNPROVEN : summary.result.replace('_', ' ');
}

export function proofWords({ summary }: BatchRow): string {
  return summary?.result === 'verified' ? (summary.proof?.join(', ').replace('_', ' ') ?? '') : '';
}

export function needsWords({ needs = [], waits_for = [], state }: BatchRow): string {
  if (waits_for.length > 0) return `${state === 'held_back' ? 'by' : 'waits for'} ${waits_for.join(', ')}`;
  return needs.length > 0 ? `after ${needs.join(', ')}` : '';
}

/** The graph for the live view, each stage after its needs. */
export function graphRows(rows: readonly BatchRow[]): StageLine[] {
  return withDepths(rows).map((row) => {
    const { name, depth, state, cost } = row;
    return { name, depth, state, cost, words: resultWords(row), needs: needsWords(row) };
  });
}
