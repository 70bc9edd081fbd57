import { isModelAction } from '../../protocol/actions.js';
import type { Decision } from '../../protocol/decision.js';
import type { Candidate, PolicyInput } from './policy.js';

export interface Alternative extends Candidate {
  chosen: boolean;
  /** Why it was not chosen. */
  lost_because?: string;
}

/** The resources that a decision chose among, each with the plainest reason that it lost. */
export function alternativesOf({ candidates, situation }: PolicyInput, decision: Decision): Alternative[] {
  const winner = candidates.find(
    ({ action, resource }) => action === decision.action && resource === decision.resource,
  );
  const place = (resource: string | undefined): number =>
    candidates.findIndex((c) => isModelAction(c.action) && c.resource === resource);
  const whyLost = (candidate: Candidate): string => {
    if (candidate.blocked) return candidate.blocked;
    if (candidate.standby) return 'only_a_fallback';
    if (!isModelAction(candidate.action) && !candidate.matches) return 'not_needed_for_this_step';
    if (winner?.resource === undefined) return 'no_reason_to_switch';
    if (winner.matches && !candidate.matches) return 'lacks_the_needed_capability';
    if (isModelAction(candidate.action) && place(candidate.resource) <= place(situation.rung)) return 'already_tried';
    return candidate.weight >= winner.weight ? 'costs_more' : 'not_preferred_by_the_policy';
  };
  return candidates
    .filter((candidate) => candidate.resource !== undefined || candidate === winner)
    .map((candidate) => ({
      ...candidate,
      chosen: candidate === winner,
      lost_because: candidate === winner ? undefined : whyLost(candidate),
    }));
}
