import { isModelAction } from '../../../protocol/actions.js';
import type { Candidate, PolicyInput, Proposal } from '../policy.js';

/** The ladder's rungs in order, blocked ones included. */
export function rungsOf({ candidates }: PolicyInput): Candidate[] {
  return candidates.filter((candidate) => isModelAction(candidate.action) && !candidate.standby);
}

export function choose(candidate: Candidate, reason: string, message?: string): Proposal {
  return { action: candidate.action, resource: candidate.resource, reason, message };
}

/** The rung in use and those above it: after a switch, stay. */
export function reachableRungs(input: PolicyInput): Candidate[] {
  const current = input.candidates.find((c) => isModelAction(c.action) && c.resource === input.situation.rung);
  const rungs = rungsOf(input);
  const from = current?.standby ? [current] : rungs.slice(current ? rungs.indexOf(current) : 0);
  return from.filter((rung) => !rung.blocked);
}

/** The next rung up, if an escalation is left and the budget can pay for reading the conversation anew. */
export function escalationTarget(input: PolicyInput): Candidate | undefined {
  const { rung, escalations_left, ladder_is_given, usd_left, remaining_steps } = input.situation;
  if (escalations_left <= 0 || remaining_steps < 1) return undefined;
  const rungs = rungsOf(input);
  const current = rungs.find((candidate) => candidate.resource === rung) ?? rungs[0];
  const above = rungs
    .slice(current ? rungs.indexOf(current) + 1 : 0)
    .filter((candidate) => !candidate.blocked && (candidate.next_usd ?? 0) <= (usd_left ?? Number.POSITIVE_INFINITY));
  return ladder_is_given ? above[0] : (above.find((candidate) => candidate.tier !== current?.tier) ?? above[0]);
}

/** Whether the steps that are left save more on the cheaper model than its cold cache costs. */
export function steppingDownPays(from: Candidate, to: Candidate, remainingSteps: number): boolean {
  if (from.later_usd === undefined || to.next_usd === undefined || to.later_usd === undefined) {
    const stepsThatRepayATypicalCache = 4;
    return remainingSteps >= stepsThatRepayATypicalCache;
  }
  return to.next_usd + to.later_usd * (remainingSteps - 1) < from.later_usd * remainingSteps;
}
