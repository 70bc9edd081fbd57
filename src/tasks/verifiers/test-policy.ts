import type { Evidence, TestFailure } from '../../store/task-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import { plural } from '../../system/text/units.js';
import { brokenTests, lostTests } from '../test-results/compare.js';
import { labelsOf } from '../test-results/labels.js';
import { namesText } from '../test-results/names-text.js';
import {
  among,
  failedOf,
  passedOf,
  ranOf,
  type TestResult,
  testKey,
  testLabel,
  without,
} from '../test-results/test-result.js';
import { type CheckRun, type Checks, mayStayRed, verdictOf } from './checks.js';

const KEPT_FAILURES = 50;
const NAMED_TESTS = 10;
const PICKS_BY_CHANGE = /\{files\}|AAC_CHANGED_FILES/;

interface Comparison {
  checks: Checks;
  before: CheckRun;
  after: CheckRun;
  /** Those that the attempt changed. */
  testFiles: readonly string[];
}

/** Whether a check that exited well still is the check that the user gave. `removed` is what was allowed to go. */
export function verifyTests({ checks, before, after, testFiles }: Comparison): {
  failure?: Evidence;
  removed: TestResult[];
} {
  const fail = (detail: string, failures?: TestFailure[]) => ({
    failure: { verifier: 'tests', verdict: 'FAIL', detail, failures } as const,
    removed: [],
  });
  const isEdited = ({ file }: TestResult): boolean =>
    file === undefined ? testFiles.length > 0 : testFiles.includes(file);
  const suites = new Set(after.tests.map(({ suite }) => suite));
  // Such a command runs other tests for each change.
  const isPartial = checks.commands.some((line) => PICKS_BY_CHANGE.test(line));
  const expected = isPartial ? before.tests.filter((test) => suites.has(test.suite) || isEdited(test)) : before.tests;
  const lost = lostTests(expected, after.tests, (test) => !isEdited(test));
  const nothingRuns = lost.length > 0 && ranOf(after.tests).length === 0;
  if (lost.length > 0 && (!checks.allowTestChanges || (nothingRuns && !lost.every(isEdited)))) {
    return fail(lostText(lost, after.tests, nothingRuns));
  }
  const passing = new Set(passedOf(after.tests).map(testKey));
  // A command that passed with red tests beforehand is the user's way to let them be.
  const hidden = without(
    failedOf(after.tests),
    verdictOf(before.evidence) === 'PASS' ? failedOf(before.tests) : [],
  ).filter((test) => !passing.has(testKey(test)) && !mayStayRed(checks, test, before.tests));
  if (hidden.length === 0) return { removed: lost };
  const failures = failuresOf(hidden, before.tests);
  return fail(`the check exits 0, but ${failingText(failures, hidden.length)}`, failures);
}

/** What the attempt broke comes first. */
export function failuresOf(failed: readonly TestResult[], before: readonly TestResult[]): TestFailure[] {
  const [broken, old] = [new Set(brokenTests(before, failed)), new Set(among(failed, failedOf(before)))];
  const loaded = new Set(passedOf(before).map(({ suite }) => suite));
  const beforeOf = (test: TestResult): TestFailure['before'] =>
    old.has(test) ? 'failed' : broken.has(test) || (test.isWhole && loaded.has(test.suite)) ? 'passed' : null;
  return failed
    .map((test) => ({ name: testLabel(test), message: test.message ?? '', before: beforeOf(test) }))
    .sort((a, b) => Number(b.before === 'passed') - Number(a.before === 'passed'))
    .slice(0, KEPT_FAILURES)
    .map((failure) => ({ ...failure, name: redact(failure.name), message: redact(failure.message) }));
}

export function failingText(failures: readonly TestFailure[], count: number): string {
  const names = failures.slice(0, 3).map(({ name }) => name);
  return `${plural(count, 'test')} failed: ${namesText(names)}${count > names.length ? ' and others' : ''}`;
}

function lostText(lost: readonly TestResult[], after: readonly TestResult[], nothingRuns: boolean): string {
  const skipped = among(lost, without(after, ranOf(after)));
  const vanished = without(lost, skipped);
  const part = (tests: TestResult[], what: string): string[] =>
    tests.length > 0 ? [`${plural(tests.length, 'test')} ${what}: ${namesText(labelsOf(tests), NAMED_TESTS)}`] : [];
  const parts = [...part(vanished, 'vanished'), ...part(skipped, 'skipped that ran before')].join('; ');
  return nothingRuns ? `the suite no longer runs; ${parts}` : parts;
}
