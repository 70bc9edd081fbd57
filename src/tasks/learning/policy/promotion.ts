import type { Breaker } from '../../../controller/learned/memory.js';
import type { RunContext } from '../../../runs/context.js';
import { SetupError } from '../../../system/setup-error.js';
import { breakerFor } from './breakers.js';
import { type ShadowEvidence, shadowEvidence } from './evidence.js';
import { type ProjectPolicies, projectPolicies } from './project-policies.js';
import { projectRecord } from './project-record.js';
import { appendChange, type PolicyChange, standingPromotions } from './records.js';

export interface PolicyStatus extends ProjectPolicies {
  repository: string;
  /** What keeps the learned policy from deciding the next task, on the ladder of the last. */
  breaker: Breaker | null;
  shadow: ShadowEvidence | null;
  changes: PolicyChange[];
}

export async function policyStatus(context: RunContext): Promise<PolicyStatus> {
  const record = projectRecord(context);
  const policies = await projectPolicies(context, record.changes);
  const { active, candidate } = policies;
  return {
    repository: record.repository,
    ...policies,
    breaker: breakerFor(record.history, record.history.at(-1)?.ladder ?? []),
    shadow: candidate ? shadowEvidence(record, { active, candidate }, context.settings.learning) : null,
    changes: record.changes,
  };
}

/** Makes the candidate the project's policy, if nothing stands against it. Otherwise there is no `change`. */
export async function promote(context: RunContext): Promise<{ status: PolicyStatus; change?: PolicyChange }> {
  const status = await policyStatus(context);
  const { active, candidate, shadow } = status;
  if (candidate === undefined || shadow === null) {
    const [cause = 'name one as learning.candidate in aac.yaml'] = status.warnings;
    throw new SetupError(`there is no candidate beside the active policy ${active.name}; ${cause}`);
  }
  if (status.chosen_by === 'settings') {
    throw new SetupError('controller.policy in aac.yaml wins over a promotion; remove it first');
  }
  if (shadow.obstacles.length > 0) return { status };
  const change: PolicyChange = { kind: 'promote', ts: Date.now(), from: active, to: candidate, evidence: shadow };
  appendChange(context.home, status.repository, change);
  return { status, change };
}

/** Undoes the latest promotion that still stands. It needs no evidence. */
export function rollBack(context: RunContext): PolicyChange {
  const { repository, changes } = projectRecord(context);
  const undone = standingPromotions(changes).at(-1);
  if (undone === undefined) throw new SetupError('no policy has been promoted in this project, so none is rolled back');
  const change: PolicyChange = { kind: 'rollback', ts: Date.now(), from: undone.to, to: undone.from };
  appendChange(context.home, repository, change);
  return change;
}
