import { haltedConclusion } from './ladder/conclusions.js';
import type { Conclusion, Task } from './task.js';
import { decisive } from './verifiers/checks.js';
import { runCommands } from './verifiers/command.js';
import { linksIntoCheckout } from './workspaces/survey.js';

const SHOWN_OUTPUT = 400;

/** Runs the check on the untouched files. Gives the task's end if the check cannot run, before anything is spent. */
export async function checkBeforehand(task: Task): Promise<Conclusion | undefined> {
  const { state, site, signal } = task;
  const { checks, kind } = state.spec;
  if (state.baseline || kind === 'question' || checks.commands.length === 0) return undefined;
  const [link] = site.base.inPlace ? [] : await linksIntoCheckout(site.git, site.base.commit);
  if (link !== undefined) {
    const detail = `the link ${link} leads into your checkout by its full path, so through it an attempt would edit, and a check would test, your own files; make it relative`;
    return { status: 'blocked', detail };
  }
  const evidence = await runCommands(
    site,
    checks,
    { commit: site.base.commit, changes: [], answer: undefined },
    signal,
  );
  if (signal.aborted) return haltedConclusion(task);
  const found = decisive(evidence);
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
  if (found?.verdict === 'PASS') task.run.warn('the check already passes before any change, so a PASS proves little');
  state.baseline = evidence;
  task.save();
  return undefined;
}
