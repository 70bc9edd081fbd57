import { bestUnverified } from './attempts/ranking.js';
import type { Conclusion, Task } from './task.js';
import { readableDiff } from './workspaces/changes.js';

/** Brings a verified result into the user's files. What does not get there is left where they can take it. */
export async function deliver(task: Task, { status, winner }: Conclusion): Promise<void> {
  const { state, site } = task;
  const attempt = winner ?? (status === 'interrupted' ? undefined : bestUnverified(state.attempts));
  if (attempt?.commit === undefined || attempt.changes.length === 0 || state.applied) return;
  if (winner && (await isWanted(task, attempt.commit))) {
    const outcome = await site.apply(attempt.commit);
    state.applied = outcome.applied;
    if (!outcome.applied) task.run.warn(`the result was not applied, because ${outcome.reason}`);
    else if (outcome.merged)
      task.run.warn(
        'your files changed meanwhile; the result was merged into them, and the check has not seen the two together',
      );
  }
  const nowhere = { branch: undefined, patch: undefined, take_command: undefined, rests_on: undefined };
  Object.assign(state, nowhere, state.applied ? {} : await site.keep(attempt.commit));
}

async function isWanted({ state, site, approve }: Task, commit: string): Promise<boolean> {
  const { delivery } = state.spec;
  if (delivery !== 'approve') return delivery === 'apply';
  state.declined = !(await approve(await readableDiff(site.git, site.base.commit, commit)));
  return !state.declined;
}
