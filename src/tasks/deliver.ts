import { bestUnverified } from './attempts/ranking.js';
import type { TaskSummary } from './results/task-summary.js';
import type { TaskSpec } from './spec.js';
import type { Conclusion, Surroundings, Task } from './task.js';
import { readableDiff } from './workspaces/changes.js';
import type { Site } from './workspaces/site.js';

const BRANCH_ENDINGS: Partial<Record<TaskSummary['result'], string>> = {
  verified: '',
  passed: '',
  exhausted: '-failed',
  failed: '-failed',
};

/** Brings a verified result into the user's files. What does not get there is left where they can take it. */
export async function deliver(task: Task, { status, winner }: Conclusion): Promise<void> {
  const { state, site } = task;
  const { delivery } = state.spec;
  const attempt = winner ?? (status === 'interrupted' ? undefined : bestUnverified(state.attempts));
  if (attempt?.commit === undefined || attempt.changes.length === 0 || state.applied) return;
  const isTaken = winner !== undefined && (await isWanted(delivery, task, site, attempt.commit));
  if (winner && delivery === 'approve') state.declined = !isTaken;
  if (isTaken) state.applied = await applyResult(site, attempt.commit, (message) => task.run.warn(message));
  const nowhere = { branch: undefined, tip: undefined, patch: undefined, take_command: undefined, rests_on: undefined };
  Object.assign(state, nowhere, state.applied ? {} : await site.keep(attempt.commit, branchName(state.spec, status)));
}

export async function isWanted(
  delivery: TaskSpec['delivery'],
  { approve }: Surroundings,
  site: Site,
  commit: string,
): Promise<boolean> {
  return delivery === 'approve'
    ? approve(await readableDiff(site.git, site.base.commit, commit))
    : delivery === 'apply';
}

export async function applyResult(site: Site, commit: string, warn: (message: string) => void): Promise<boolean> {
  const outcome = await site.apply(commit);
  if (!outcome.applied) warn(`the result was not applied, because ${outcome.reason}`);
  else if (outcome.merged)
    warn('your files changed meanwhile; the result was merged into them, and the check has not seen the two together');
  return outcome.applied;
}

/** A stage's branch says so when its work has not passed. */
export function branchName({ branch }: TaskSpec, result: TaskSummary['result']): string | undefined {
  return branch && branch + (BRANCH_ENDINGS[result] ?? '-unverified');
}
