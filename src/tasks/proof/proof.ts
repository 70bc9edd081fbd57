import type { ProofKind } from '../../store/task-records/records.js';
import { plural } from '../../system/text/units.js';
import { namesText } from '../test-results/names-text.js';

const PROOF_KINDS = ['check', 'new_test', 'review'] as const satisfies readonly ProofKind[];
/** What people read in the place of "verified". */
export const UNPROVEN = 'passed, unproven';

export interface NewTest {
  name: string;
  /** How it fared on the original code: it ran and failed, it could not be loaded, or the exit code alone said so. */
  on_original: 'failed' | 'not_loaded' | 'exit_code';
}

/** What shows that work which passed its check is right, and what casts doubt on it. Its text is redacted. */
export interface ProofDetails {
  /** `tests` is empty when the exit code alone showed it. */
  check?: { tests: string[] };
  /** `still_failing` is for a stage that only writes the test. */
  new_test?: { tests: NewTest[]; still_failing?: boolean };
  review?: { rung: string; reason: string };
  /** Null when the check gave no results by test, and so was judged by its exit code. */
  tests: { passed: number; failed: number; skipped: number } | null;
  /** Tests that no longer run, under `--allow-test-changes`. */
  removed_tests: string[];
  /** Tests that are still red, under `--allow-failing`. */
  failing_tests: string[];
  /** Why a kind of proof is missing. */
  doubts: string[];
}

export function kindsOf(details: ProofDetails | undefined): ProofKind[] {
  return PROOF_KINDS.filter((kind) => details?.[kind] !== undefined);
}

/** One line for people. */
export function proofText(details: ProofDetails): string {
  const { check, new_test, review, doubts } = details;
  const shown = [
    check &&
      `${check.tests.length > 0 ? namesText(check.tests) : 'the check'} failed before the work, and passed after it`,
    new_test &&
      (new_test.still_failing
        ? `${namesText(new_test.tests.map(({ name }) => name))} is new, and fails on today's code`
        : newTestText(new_test.tests)),
    review && `${review.rung} reviewed the diff and accepted it`,
  ].filter(Boolean);
  if (shown.length > 0) return `proven: ${shown.join('; ')}`;
  return `unproven: ${doubts.join('; ') || 'no test shows the change'}`;
}

function newTestText(tests: readonly NewTest[]): string {
  const failed = tests.filter(({ on_original }) => on_original === 'failed');
  const names = (failed.length > 0 ? failed : tests).map(({ name }) => name);
  const subject = `${plural(names.length, 'new test')}, ${namesText(names)},`;
  if (failed.length > 0) return `${subject} failed on the original code and passed on the new`;
  return tests[0]?.on_original === 'exit_code'
    ? `the check failed on the original code with the new tests in ${namesText(names)}, perhaps only in loading them`
    : `${subject} passed on the new code but could not be loaded on the original, which is weaker evidence`;
}
