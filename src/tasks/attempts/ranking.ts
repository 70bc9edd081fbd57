import { kindsOf } from '../proof/proof.js';
import type { Attempt } from '../state.js';
import { decisive } from '../verifiers/checks.js';

const GOT_FAR: readonly unknown[] = ['command', 'review', 'proof'];

/** The best of one round: by verdict and proof, then cost, then the size of the diff. */
export function bestAttempt(attempts: readonly Attempt[]): Attempt | undefined {
  const usd = ({ summary }: Attempt): number => summary?.cost.usd ?? Number.MAX_VALUE;
  const size = ({ changes }: Attempt): number => changes.reduce((sum, { lines }) => sum + lines, 0);
  return attempts.toSorted((a, b) => standing(b) - standing(a) || usd(a) - usd(b) || size(a) - size(b))[0];
}

/** What is worth keeping of a task that nothing solved: the latest of the attempts that got furthest. */
export function bestUnverified(attempts: readonly Attempt[]): Attempt | undefined {
  const withWork = attempts.filter(({ changes, kind }) => changes.length > 0 && kind !== 'reuse');
  return withWork.toSorted((a, b) => standing(b) - standing(a) || b.number - a.number)[0];
}

/** A failure of the check itself got further than one of a policy, and work that was cut short says least. */
function standing({ verdict, cause, evidence, proof }: Attempt): number {
  if (verdict === 'FAIL') return GOT_FAR.includes(decisive(evidence)?.verifier) ? 2 : 1;
  if (verdict === 'PASS') return kindsOf(proof).length > 0 ? 5 : 4;
  return cause === 'check' ? 3 : 0;
}
