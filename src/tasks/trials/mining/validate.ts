import type { Finding } from '../../../store/trial-records/records.js';
import { redact } from '../../../system/redaction/redact.js';
import { labelsOf } from '../../test-results/labels.js';
import { namesText } from '../../test-results/names-text.js';
import { failedOf, passedOf, without } from '../../test-results/test-result.js';
import type { Lab } from '../lab.js';
import { matches, type SuiteRun, shortfall } from '../suite.js';
import type { Candidate } from './candidate.js';

const KEPT_TESTS = 10;
const KEPT_OUTPUT = 400;

/** Whether a commit's tests fail on the parent's source and pass on its own, twice each. It stops at the first no. */
export async function validate(lab: Lab, { id, parent, paths, tests }: Candidate): Promise<Finding> {
  const files = tests.map(({ path }) => path);
  const unfixed = { code: parent, tests: id, differences: paths, files };
  const before = await lab.run(unfixed);
  // A check that the commit itself brings in has not failed before it.
  if (before.timedOut || (before.failure?.verdict === 'INCONCLUSIVE' && before.tests.length === 0))
    return dropped(before);
  if (before.isGreen && failedOf(before.tests).length === 0) return { reason: 'passes_before' };

  const examined = await lab.examine({ code: id, tests: id, files }, async (run): Promise<Finding | SuiteRun> => {
    const fix = await run();
    if (fix.timedOut || (!fix.isGreen && passedOf(fix.tests).length === 0)) return dropped(fix);
    if (!failsAgainst(before, fix)) return failedOf(fix.tests).length > 0 ? dropped(fix) : { reason: 'passes_before' };
    const again = await run();
    return matches(again, fix) && matches(fix, again) ? fix : { reason: 'flaky' };
  });
  if (!('timedOut' in examined)) return examined;
  const fix = examined;
  if (failedOf(fix.tests).length > 0) {
    // A test may stay red only if it was red before the commit.
    const old = await lab.run({ code: parent, tests: parent, files });
    const isCutShort = !fix.isGreen && shortfall(fix, old).length > 0;
    if (isCutShort || without(failedOf(fix.tests), failedOf(old.tests)).length > 0) return dropped(fix);
  }
  if (!failsAgainst(await lab.run(unfixed), fix)) return { reason: 'flaky' };
  const turned = labelsOf(shortfall(before, fix)).slice(0, KEPT_TESTS);
  return { tests: turned, passing: passedOf(fix.tests).length, isGreen: fix.isGreen };
}

/** Where tests have names, an exit code alone is no failure: it may come from a linter or a coverage threshold. */
function failsAgainst(run: SuiteRun, fix: SuiteRun): boolean {
  if (run.isGreen && failedOf(run.tests).length === 0) return false;
  return fix.tests.length === 0 || shortfall(run, fix).length > 0;
}

function dropped({ timedOut, failure, tests }: SuiteRun): Finding {
  const reason = timedOut ? 'timed_out' : failure?.verdict === 'INCONCLUSIVE' ? 'cannot_run' : 'fails_after';
  const failed = failedOf(tests);
  const why = failed.some(({ isWhole }) => !isWhole)
    ? namesText(labelsOf(failed))
    : (failed[0]?.message?.slice(0, KEPT_OUTPUT) ?? failure?.output?.slice(-KEPT_OUTPUT));
  return { reason, detail: redact([failure?.detail, why].filter(Boolean).join(': ')) };
}
