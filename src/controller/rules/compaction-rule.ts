import { isModelAction } from '../../../protocol/actions.js';
import type { PolicyInput, Proposal } from '../policy.js';

/** Puts a compaction before what was proposed, where that pays. The question then comes again. */
export function compactFirst({ situation, candidates }: PolicyInput, proposal: Proposal): Proposal {
  const compaction = candidates.find(({ action }) => action === 'COMPACT');
  const { context, failure, rung } = situation;
  // A model that cannot be reached cannot write the summary either.
  if (compaction === undefined || (failure !== undefined && failure.kind !== 'real')) return proposal;

  const model = candidates.find((c) => isModelAction(c.action) && c.resource === proposal.resource);
  if (model !== undefined && model.resource !== (rung ?? model.resource)) {
    return (model.compaction_gain_usd ?? 0) > 0 ? { action: 'COMPACT', reason: 'compact_before_switch' } : proposal;
  }
  const goesOn = proposal.action === 'CONTINUE' || (isModelAction(proposal.action) && !proposal.message);
  const isDue = context !== undefined && context.tokens >= context.lowest_threshold;
  const pays = (compaction.compaction_gain_usd ?? 0) > 0;
  return goesOn && isDue && pays ? { action: 'COMPACT', reason: 'saving_exceeds_cost' } : proposal;
}
