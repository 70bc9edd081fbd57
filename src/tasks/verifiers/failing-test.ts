import { redact } from '../../system/redaction/redact.js';
import { plural } from '../../system/text/units.js';
import type { NewTest } from '../proof/proof.js';
import { testFileMatcher } from '../proof/test-files.js';
import { brokenTests, lostTests } from '../test-results/compare.js';
import { labelsOf } from '../test-results/labels.js';
import { namesText } from '../test-results/names-text.js';
import { failedOf, without } from '../test-results/test-result.js';
import { type CheckRun, type ProposedChange, verdictOf } from './checks.js';
import { type Bench, verifyCommands } from './command.js';
import type { Findings } from './verify.js';

/** Passes a change that only adds a test which fails. */
export async function verifyFailingTest(bench: Bench, change: ProposedChange, before: CheckRun): Promise<Findings> {
  const { checks, site } = bench;
  const fail = (detail: string): Findings => ({ evidence: [{ verifier: 'tests', verdict: 'FAIL', detail }] });
  const after = await verifyCommands(bench, change);
  const isSetUp = after.evidence.every(({ verifier, verdict }) => verifier !== 'setup' || verdict === 'PASS');
  if (!isSetUp || verdictOf(after.evidence) === 'INCONCLUSIVE') return { evidence: after.evidence };

  const paths = change.changes.map(({ path }) => path);
  const isTestFile = testFileMatcher([...before.tests, ...after.tests], checks.commands, site.base.prefix);
  const code = paths.filter((path) => !isTestFile(path));
  if (code.length > 0) return fail(`only tests may be changed, and this is none: ${redact(namesText(code))}`);
  const failed = without(failedOf(after.tests), failedOf(before.tests));
  const hasNames = after.tests.length > 0 && failedOf(before.tests).length + failed.length > 0;
  if (verdictOf(after.evidence) === 'PASS' || (hasNames && failed.length === 0))
    return fail("no new test fails on today's code, so it would not show whether the work is done");

  // A test that imports what does not exist yet takes its whole file down with it.
  const unloaded = new Set(failed.filter(({ isWhole }) => isWhole).map(({ suite }) => suite));
  const hasStopped = unloaded.has('') || checks.commands.length > after.evidence.length - (checks.setup ? 1 : 0);
  const lost = hasStopped ? [] : lostTests(before.tests, after.tests).filter(({ suite }) => !unloaded.has(suite));
  const harmed = [...lost, ...brokenTests(before.tests, after.tests).filter(({ isWhole }) => !isWhole)];
  if (harmed.length > 0 && !checks.allowTestChanges)
    return fail(`tests that were there no longer run or pass: ${namesText(labelsOf(harmed))}`);

  const tests: NewTest[] = hasNames
    ? labelsOf(failed).map((name) => ({ name, on_original: 'failed' }))
    : paths.map((path) => ({ name: redact(path), on_original: 'exit_code' }));
  const isShown = hasNames || verdictOf(before.evidence) === 'PASS';
  const found = isShown
    ? { new_test: { tests, still_failing: true }, doubts: [] }
    : { doubts: ['the check failed before too, and an exit code cannot show that the new test fails'] };
  return {
    evidence: [
      {
        verifier: 'tests',
        verdict: 'PASS',
        detail: `the check fails with ${plural(paths.length, 'test file')} changed`,
      },
    ],
    proof: { ...found, tests: null, removed_tests: [], failing_tests: [] },
  };
}
