import { existsSync } from 'node:fs';
import type { Evidence } from '../../store/task-records/records.js';
import { lostTests } from '../test-results/compare.js';
import { runTests } from '../test-results/run-tests.js';
import { failedOf, passedOf, type TestResult, without } from '../test-results/test-result.js';
import type { Checks } from '../verifiers/checks.js';
import { runCommand } from '../verifiers/command.js';
import type { Place } from '../workspaces/site.js';

/** What the whole check came to. */
export interface SuiteRun {
  /** Every command exited 0. */
  isGreen: boolean;
  tests: TestResult[];
  /** The first command that did not pass. */
  failure?: Pick<Evidence, 'verdict' | 'detail' | 'output'>;
  timedOut: boolean;
}

/** Unlike a task's check, it goes on after a command that fails, since that may have failed before the commit too. */
export async function runSuite(
  place: Place,
  { setup, commands, timeoutMs }: Checks,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<SuiteRun> {
  const run: SuiteRun = { isGreen: false, tests: [], timedOut: false };
  if (!existsSync(place.cwd)) return { ...run, failure: { verdict: 'FAIL', detail: 'this folder did not exist yet' } };
  const call = { paths, timeoutMs, signal };
  const prepared = setup === undefined ? undefined : await runCommand(place, { ...call, line: setup });
  if (prepared && prepared.verdict !== 'PASS') return { ...run, failure: prepared };
  for (const line of commands) {
    const found = await runCommand(place, { ...call, line }, async (expanded, options) => {
      const result = await runTests(expanded, { ...options, root: place.root });
      run.tests = run.tests.concat(result.tests);
      run.timedOut ||= result.cutOff;
      return result;
    });
    if (found.verdict !== 'PASS') run.failure ??= found;
  }
  return { ...run, isGreen: run.failure === undefined };
}

/** The tests that do worse in a run than on the real fix: they fail, or they no longer run. */
export function shortfall(run: SuiteRun, fix: SuiteRun): TestResult[] {
  const failing = without(failedOf(run.tests), failedOf(fix.tests));
  return [...failing, ...passedOf(lostTests(fix.tests, run.tests))];
}

/** Whether a run is as good as the real fix's, which may have tests that are red for another reason. */
export function matches(run: SuiteRun, fix: SuiteRun): boolean {
  return !run.timedOut && (run.isGreen || !fix.isGreen) && shortfall(run, fix).length === 0;
}
