import { redact } from '../../system/redaction/redact.js';
import { KINDS } from '../kinds.js';
import { kindsOf } from '../proof/proof.js';
import type { Attempt, TaskState } from '../state.js';
import type { Task } from '../task.js';
import { verdictOf } from '../verifiers/checks.js';
import { type Findings, verify } from '../verifiers/verify.js';
import { changedFiles, readableDiff } from '../workspaces/changes.js';
import type { Site } from '../workspaces/site.js';
import { questionTrouble } from './question.js';
import { type Settled, settleProof } from './settle-proof.js';
import { permissionTrouble } from './trouble.js';

const KEPT_DIFF = 64 * 1024;

/** Makes a commit the attempt's work. From here on, a kill loses nothing of it. */
export async function recordWork(site: Site, attempt: Attempt, commit: string): Promise<void> {
  const { git, base } = site;
  const [changes, diff] = await Promise.all([
    changedFiles(git, base.commit, commit),
    readableDiff(git, base.commit, commit),
  ]);
  const kept = redact(diff.slice(0, KEPT_DIFF)) + (diff.length > KEPT_DIFF ? '\n[cut]\n' : '');
  Object.assign(attempt, { commit, changes, diff: kept || null });
}

export function commitMessage({ spec }: Pick<TaskState, 'spec'>): string {
  return redact(spec.goal.trim())
    .replace(/^(.{1,72})(?:\s+|$)/, '$1\n\n')
    .trim();
}

/** Gives an attempt its verdict. Work that was cut short may pass, but never fail. `needed` ends a review early. */
export async function judgeAttempt(task: Task, attempt: Attempt, needed = task.signal): Promise<void> {
  const { state, signal } = task;
  const { changesFiles } = KINDS[state.spec.kind];
  if (changesFiles)
    attempt.trouble ??= permissionTrouble(attempt, state.spec.checks.tools) ?? questionTrouble(state, attempt);
  const { trouble } = attempt;
  // A check that passed beforehand passes half-done work too.
  const isDemanding = changesFiles && verdictOf(state.baseline ?? []) === 'FAIL';
  const isDisowned = trouble?.cause === 'cancelled' || trouble?.cause === 'question';
  const mayPass = isDemanding && attempt.changes.length > 0 && !isDisowned && !signal.aborted;
  const checked = trouble && !mayPass ? undefined : await findings(task, attempt, isDemanding);
  const isUnfinished = trouble !== undefined && kindsOf(checked?.proof).length === 0;
  const found: Settled | undefined = isUnfinished
    ? undefined
    : checked && (await settleProof(task, attempt, checked, needed));
  if (trouble && (found === undefined || verdictOf(found.evidence) !== 'PASS')) {
    attempt.evidence = [{ verifier: 'agent', verdict: 'INCONCLUSIVE', detail: redact(trouble.detail) }];
  } else attempt.evidence = found?.evidence ?? [];
  attempt.verdict = verdictOf(attempt.evidence);
  attempt.proof = found?.proof;
  attempt.cause = attempt.verdict === 'INCONCLUSIVE' ? (trouble?.cause ?? found?.cause ?? 'check') : null;
  attempt.ended_at ??= Date.now();
  task.save();
}

async function findings({ state, site, signal }: Task, attempt: Attempt, isDemanding: boolean): Promise<Findings> {
  const { summary, changes, answer, commit = site.base.commit } = attempt;
  if (!isDemanding && summary && summary.status !== 'completed') {
    const detail = `the agent did not finish: it ${summary.stop ? 'was stopped' : 'failed'}`;
    return { evidence: [{ verifier: 'agent', verdict: 'FAIL', detail }] };
  }
  const trajectory = state.attempts
    .filter(({ workspace }) => workspace === attempt.workspace)
    .flatMap((each) => each.trajectory);
  const before = { evidence: state.baseline ?? [], tests: state.baselineTests ?? [] };
  return verify(site, state.spec, { commit, changes, answer, trajectory }, { before, signal });
}
