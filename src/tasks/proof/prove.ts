import { redact } from '../../system/redaction/redact.js';
import { brokenTests, lostTests } from '../test-results/compare.js';
import { labelsOf } from '../test-results/labels.js';
import { namesText } from '../test-results/names-text.js';
import { among, failedOf, passedOf, type TestResult, without } from '../test-results/test-result.js';
import { type CheckRun, type Checks, mayStayRed, verdictOf } from '../verifiers/checks.js';
import type { NewTest, ProofDetails } from './proof.js';
import type { SplitChange } from './split-change.js';

/** A change that has passed its check. */
export interface PassedChange {
  checks: Checks;
  before: CheckRun;
  after: CheckRun;
  split: SplitChange;
  /** Runs the check on another commit. */
  runOn(commit: string): Promise<CheckRun>;
}

type Finding = Pick<ProofDetails, 'check' | 'new_test' | 'doubts'>;

/** Looks for proof in the tests. It runs the check once more at most, or twice where a new test is required. */
export async function proveByTests(change: PassedChange): Promise<Finding> {
  const { checks, before, after, split, runOn } = change;
  const wasRed = verdictOf(before.evidence) === 'FAIL' || among(redBefore(change), passedOf(after.tests)).length > 0;
  if (!split.changesCode && split.testFiles.length > 0) return { doubts: ['only tests were changed'] };
  const needsOriginals = wasRed && split.editsOldTests;
  const byCheck = wasRed
    ? findCheck(change, needsOriginals ? await runOn(await split.withOldTests()) : after)
    : { doubts: [] };

  const added = without(passedOf(after.tests), before.tests).filter(
    ({ file }) => file === undefined || split.testFiles.includes(file),
  );
  const mayHaveNewTests = split.testFiles.length > 0 && (wasRed || added.length > 0 || after.tests.length === 0);
  if (!mayHaveNewTests || (needsOriginals && !checks.require?.includes('new_test'))) {
    const edited = split.editsOldTests && !wasRed ? ['no test was added, and an edited one proves nothing'] : [];
    return { ...byCheck, doubts: [...byCheck.doubts, ...edited] };
  }
  const onOldCode = await runOn(await split.withOldCode());
  if (verdictOf(onOldCode.evidence) === 'INCONCLUSIVE')
    return { ...byCheck, doubts: ['the new tests could not be run on the original code'] };
  if (verdictOf(onOldCode.evidence) === 'PASS' && failedOf(onOldCode.tests).every((test) => mayStayRed(checks, test))) {
    return { doubts: ['with the new tests, the check passes on the original code too'] };
  }
  const byNewTest = findNewTest(change, added, onOldCode);
  return { ...byCheck, ...byNewTest, doubts: [...byCheck.doubts, ...byNewTest.doubts] };
}

function redBefore({ checks, before }: PassedChange): TestResult[] {
  return failedOf(before.tests).filter((test) => !mayStayRed(checks, test));
}

/** `witness` is a run of the original tests on the new code. */
function findCheck(change: PassedChange, witness: CheckRun): Finding {
  const { checks, before, after } = change;
  const red = redBefore(change);
  const fixed = [...among(red, passedOf(witness.tests)), ...red.filter(({ isWhole }) => isWhole)];
  const failing = failedOf(witness.tests).filter((test) => !mayStayRed(checks, test));
  const unproven = [
    // Tests that may change may also fail in their old form, unless they are what was to be fixed.
    ...(checks.allowTestChanges ? among(failing, red) : without(failing, failedOf(after.tests))),
    ...lostTests(red, witness.tests),
    // A failure may have kept these from running beforehand.
    ...(checks.allowTestChanges ? [] : lostTests(witness.tests, after.tests)),
  ];
  if (unproven.length > 0) return { doubts: [`the original ${namesText(labelsOf(unproven))} would not pass`] };
  const mayFail = checks.allowTestChanges && among(red, passedOf(witness.tests)).length > 0;
  if (verdictOf(witness.evidence) !== 'PASS' && !mayFail)
    return { doubts: ['the check fails with the original tests'] };
  const flaky = after.flaky ?? [];
  const sure = without(fixed, flaky);
  if (fixed.length > 0 && sure.length === 0) return { doubts: [`${namesText(labelsOf(fixed))} passed only at times`] };
  return sure.length > 0 || verdictOf(before.evidence) === 'FAIL'
    ? { check: { tests: labelsOf(sure) }, doubts: [] }
    : { doubts: [] };
}

function findNewTest(
  { checks, before, after, split }: PassedChange,
  added: TestResult[],
  onOldCode: CheckRun,
): Finding {
  const wasGreen = verdictOf(before.evidence) === 'PASS';
  if (after.tests.length === 0) {
    if (split.rewritesOldTests)
      return { doubts: ['tests were edited, and an exit code cannot tell new ones from old'] };
    const tests = split.testFiles.map((name): NewTest => ({ name: redact(name), on_original: 'exit_code' }));
    return wasGreen ? { new_test: { tests }, doubts: [] } : { doubts: [] };
  }
  const changed = brokenTests(before.tests, onOldCode.tests);
  if (changed.length > 0 && split.rewritesOldTests && !checks.allowTestChanges) {
    return { doubts: [`what ${namesText(labelsOf(changed))} expects was changed`] };
  }
  const newFailures = without(failedOf(onOldCode.tests), failedOf(before.tests));
  const failed = among(added, newFailures);
  const couldNotLoad = ({ suite }: TestResult): boolean =>
    newFailures.length === 0 ? wasGreen : newFailures.some((test) => test.isWhole && [suite, ''].includes(test.suite));
  const notLoaded = without(added, onOldCode.tests).filter(couldNotLoad);
  const tests = [
    ...labelsOf(failed).map((name): NewTest => ({ name, on_original: 'failed' })),
    ...labelsOf(without(notLoaded, failed)).map((name): NewTest => ({ name, on_original: 'not_loaded' })),
  ];
  return tests.length > 0
    ? { new_test: { tests }, doubts: [] }
    : { doubts: ['no new test fails on the original code'] };
}
