import { plural } from '../system/text/units.js';
import { KINDS } from './kinds.js';
import { haltedConclusion } from './ladder/conclusions.js';
import type { Conclusion, Task } from './task.js';
import { labelsOf } from './test-results/labels.js';
import { namesText } from './test-results/names-text.js';
import { failedOf } from './test-results/test-result.js';
import { type CheckRun, decisive, mayStayRed, verdictOf } from './verifiers/checks.js';
import { runCommands } from './verifiers/command.js';
import { linksIntoCheckout } from './workspaces/survey.js';

const SHOWN_OUTPUT = 400;
const LISTED_TESTS = 20;

/** Runs the check on the untouched files. Gives the task's end if the check cannot run, before anything is spent. */
export async function checkBeforehand(task: Task): Promise<Conclusion | undefined> {
  const { state, site, signal } = task;
  const { checks, kind } = state.spec;
  if (state.baselineTests || !KINDS[kind].changesFiles || checks.commands.length === 0) return undefined;
  const [link] = site.base.inPlace ? [] : await linksIntoCheckout(site.git, site.base.commit);
  if (link !== undefined) {
    const detail = `the link ${link} leads into your checkout by its full path, so through it an attempt would edit, and a check would test, your own files; make it relative`;
    return { status: 'blocked', detail };
  }
  const run = await runCommands({ site, checks, signal }, { commit: site.base.commit, changes: [], answer: undefined });
  if (signal.aborted) return haltedConclusion(task);
  const found = decisive(run.evidence);
  if (found && found.verdict !== 'PASS' && (found.verdict === 'INCONCLUSIVE' || found.verifier === 'setup')) {
    // A launcher says first what it cannot find, and a set-up says last why it failed.
    const shown =
      found.verifier === 'setup' ? found.output?.slice(-SHOWN_OUTPUT) : found.output?.slice(0, SHOWN_OUTPUT);
    const output = shown ? `: ${shown}` : '';
    const remedy = site.base.inPlace ? '' : ' If it needs ignored files, see --dry-run, --carry and --setup.';
    return {
      status: 'blocked',
      detail: `the check cannot run, so nothing was spent. ${found.detail}${output}.${remedy}`,
    };
  }
  describe(task, run);
  Object.assign(state, { baseline: run.evidence, baselineTests: run.tests });
  task.save();
  return undefined;
}

/** Tells the user, before anything is spent, what the check can and cannot show. */
function describe({ state, run, say }: Task, { evidence, tests }: CheckRun): void {
  const { checks } = state.spec;
  const isGreen = verdictOf(evidence) === 'PASS';
  if (tests.length === 0) {
    say('the check gives no results by test, so aac goes by its exit code');
    if (checks.allowFailing?.length) run.warn('--allow-failing has no effect on a check that names no tests');
  }
  const failed = failedOf(tests);
  const counted = failed.filter((test) => !mayStayRed(checks, test));
  if (counted.length > 0 && !isGreen) {
    say(
      `${plural(counted.length, 'test')} ${counted.length === 1 ? 'fails' : 'fail'} now; name any that is not this task with --allow-failing PATTERN`,
    );
    for (const label of labelsOf(counted.slice(0, LISTED_TESTS))) say(`  ${label}`);
    if (counted.length > LISTED_TESTS) say(`  and ${counted.length - LISTED_TESTS} more`);
  }
  const allowed = failed.filter((test) => mayStayRed(checks, test));
  if (allowed.length > 0)
    say(
      `may stay red (--allow-failing): ${namesText(labelsOf(allowed), LISTED_TESTS)}; what the command runs only once they pass is not checked`,
    );
  if (!isGreen || checks.measure || KINDS[state.spec.kind].endsRed) return;
  run.warn('the check already passes before any change, so a PASS alone proves little');
  if (checks.require?.includes('check') && counted.length === 0)
    run.warn('--require check cannot be met, since nothing fails yet');
}
