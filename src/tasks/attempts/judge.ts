import type { Evidence } from '../../store/task-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import type { Attempt, TaskState } from '../state.js';
import type { Task } from '../task.js';
import { verdictOf } from '../verifiers/checks.js';
import { verify } from '../verifiers/verify.js';
import { changedFiles, readableDiff } from '../workspaces/changes.js';
import type { Site } from '../workspaces/site.js';
import { permissionTrouble } from './trouble.js';

const KEPT_DIFF = 64 * 1024;

/** Makes a commit the attempt's work. From here on, a kill loses nothing of it. */
export async function recordWork(site: Site, attempt: Attempt, commit: string): Promise<void> {
  const { git, base } = site;
  const [changes, diff] = await Promise.all([
    changedFiles(git, base.commit, commit),
    readableDiff(git, base.commit, commit),
    site.pin(commit),
  ]);
  const kept = redact(diff.slice(0, KEPT_DIFF)) + (diff.length > KEPT_DIFF ? '\n[cut]\n' : '');
  Object.assign(attempt, { commit, changes, diff: kept || null });
}

export function commitMessage({ spec }: TaskState): string {
  return redact(spec.goal.trim())
    .replace(/^(.{1,72})(?:\s+|$)/, '$1\n\n')
    .trim();
}

/** Gives an attempt its verdict. Work that was cut short may pass, but never fail. */
export async function judgeAttempt(task: Task, attempt: Attempt): Promise<void> {
  const { state, signal } = task;
  if (state.spec.kind === 'change') attempt.trouble ??= permissionTrouble(attempt);
  const { trouble } = attempt;
  // A check that passed beforehand passes half-done work too.
  const isDemanding = state.spec.kind === 'change' && verdictOf(state.baseline ?? []) === 'FAIL';
  const mayPass = isDemanding && attempt.changes.length > 0 && trouble?.cause !== 'cancelled' && !signal.aborted;
  const found = trouble && !mayPass ? undefined : await findings(task, attempt, isDemanding);
  if (trouble && (found === undefined || verdictOf(found) !== 'PASS')) {
    attempt.evidence = [{ verifier: 'agent', verdict: 'INCONCLUSIVE', detail: redact(trouble.detail) }];
  } else attempt.evidence = found ?? [];
  attempt.verdict = verdictOf(attempt.evidence);
  attempt.cause = attempt.verdict === 'INCONCLUSIVE' ? (trouble?.cause ?? 'check') : null;
  attempt.ended_at = Date.now();
  task.save();
}

async function findings({ state, site, signal }: Task, attempt: Attempt, isDemanding: boolean): Promise<Evidence[]> {
  const { summary, changes, answer, commit = site.base.commit } = attempt;
  if (!isDemanding && summary && summary.status !== 'completed') {
    return [
      {
        verifier: 'agent',
        verdict: 'FAIL',
        detail: `the agent did not finish: it ${summary.stop ? 'was stopped' : 'failed'}`,
      },
    ];
  }
  const trajectory = state.attempts
    .filter(({ workspace }) => workspace === attempt.workspace)
    .flatMap((each) => each.trajectory);
  return verify(site, state.spec, { commit, changes, answer, trajectory }, signal);
}
