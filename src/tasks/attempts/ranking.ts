import type { Attempt } from '../state.js';
import { decisive } from '../verifiers/checks.js';

/** The best of one round: by verdict, then cost, then the size of the diff. */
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
function standing({ verdict, cause, evidence }: Attempt): number {
  if (verdict === 'FAIL') return decisive(evidence)?.verifier === 'command' ? 2 : 1;
  return verdict === 'PASS' ? 4 : cause === 'check' ? 3 : 0;
}
