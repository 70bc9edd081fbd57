import type { Cause, Evidence } from '../../store/task-records/records.js';
import { kindsOf, type ProofDetails, proofText } from '../proof/proof.js';
import type { Attempt } from '../state.js';
import type { Task } from '../task.js';
import type { Findings } from '../verifiers/verify.js';
import { reviewWork } from './review.js';

const MISSING = {
  check: 'no command or existing test failed before the work and passes after it',
  new_test: 'no added test fails on the original code and passes on the new',
  review: 'no review accepted the work',
};

export interface Settled extends Findings {
  /** Why the evidence is INCONCLUSIVE, where that is not the check's doing. */
  cause?: Cause;
}

/** Has passing work reviewed where that is due, and holds it to the proof that is required. */
export async function settleProof(
  task: Task,
  attempt: Attempt,
  found: Findings,
  signal: AbortSignal,
): Promise<Settled> {
  const { evidence } = found;
  if (found.proof === undefined) return found;
  const required = task.state.spec.checks.require ?? [];
  const end = (last: Evidence, cause?: Cause): Settled => ({ evidence: [...evidence, last], cause });
  let proof = { ...found.proof, review: earlierReview(task, attempt) };

  const lacksOthers = required.some((kind) => kind !== 'review' && !kindsOf(proof).includes(kind));
  if (!task.signal.aborted && !lacksOthers && isDueForReview(task, attempt, proof)) {
    const { finding, review, cause } = await askReviewer(task, attempt, signal);
    if (finding.verdict === 'FAIL' || (cause && required.includes('review'))) return end(finding, cause);
    proof = { ...proof, review, doubts: review ? proof.doubts : [...proof.doubts, finding.detail] };
  }
  if (task.signal.aborted)
    return end({ verifier: 'proof', verdict: 'INCONCLUSIVE', detail: 'the search for proof was cancelled' });

  const kinds = kindsOf(proof);
  const missing = required.find((kind) => !kinds.includes(kind) && (kind !== 'review' || !lacksOthers));
  const doubts = proof.doubts.length > 0 ? ` (${proof.doubts.join('; ')})` : '';
  if (missing)
    return end({ verifier: 'proof', verdict: 'FAIL', detail: `--require ${missing}: ${MISSING[missing]}${doubts}` });
  if (attempt.kind === 'reuse' && kinds.length === 0) {
    return end({ verifier: 'proof', verdict: 'FAIL', detail: `nothing proves the earlier result here${doubts}` });
  }
  return {
    evidence: [{ verifier: 'proof', verdict: 'PASS', detail: proofText(proof), proof: kinds }, ...evidence],
    proof,
  };
}

function isDueForReview({ state: { spec } }: Task, { rung }: Attempt, proof: ProofDetails): boolean {
  if (spec.checks.require?.includes('review')) return proof.review === undefined;
  return !spec.skipsReview && kindsOf(proof).length === 0 && rung !== spec.ladder.at(-1)?.id;
}

/** A patch that is replayed on the same files for the same goal needs no second review from the same rung. */
function earlierReview({ state, keeper }: Task, { kind }: Attempt): ProofDetails['review'] {
  const origin = kind === 'reuse' ? state.reused?.task : undefined;
  const rung = state.spec.ladder.at(-1)?.id;
  const holds = origin && rung && keeper.wasAcceptedBy(origin, rung);
  return holds ? { rung, reason: 'accepted in review when it was first made' } : undefined;
}

async function askReviewer(
  task: Task,
  work: Attempt,
  signal: AbortSignal,
): Promise<{ finding: Evidence; review?: ProofDetails['review']; cause?: Cause }> {
  const asked = await reviewWork(task, work, signal);
  const [finding] = asked?.evidence ?? [];
  if (asked === undefined || finding === undefined) {
    return {
      finding: { verifier: 'review', verdict: 'INCONCLUSIVE', detail: 'a limit left no room for a review' },
      cause: 'limit',
    };
  }
  const review = finding.verdict === 'PASS' ? { rung: asked.rung ?? '', reason: finding.detail } : undefined;
  const { cause } = asked.trouble ?? {};
  return { finding, review, cause: cause === undefined || cause === 'limit' || cause === 'quota' ? cause : 'check' };
}
