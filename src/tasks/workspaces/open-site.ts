import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';
import { taskFolder } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import type { TaskState } from '../state.js';
import { runCommand } from '../verifiers/command.js';
import { gitAt, type Location } from './base.js';
import { InPlaceSite } from './in-place-site.js';
import type { Place, Site } from './site.js';
import { type Survey, surveyCheckout } from './survey.js';
import { WorktreeSite } from './worktree-site.js';

interface Machine {
  home: string;
  env: Environment;
}

export async function openSite({ home, env }: Machine, state: TaskState, signal: AbortSignal): Promise<Site> {
  const { id, base, spec, attempts } = state;
  const options = { task: id, base, env, folder: taskFolder(home, id), carried: [] };
  if (base.inPlace) {
    const site = new InPlaceSite(options);
    const wasAtWork = attempts.some(
      ({ run, commit, kind }) => run !== null && commit === undefined && kind !== 'review',
    );
    if (!wasAtWork) await site.refuseUnlessAt(attempts.flatMap(({ commit }) => commit ?? []));
    return site;
  }
  const { setup: line, timeoutMs } = spec.checks;
  const setUp = async (place: Place): Promise<void> => {
    const { verdict, detail, output } = await runCommand(place, { line: line ?? '', timeoutMs, signal });
    if (verdict !== 'PASS' && !signal.aborted) throw new SetupError(`--setup: ${detail}: ${output}`);
  };
  const { carried } = await surveyFor({ home, env }, base, spec);
  return new WorktreeSite({ ...options, carried, setUp: line === undefined ? undefined : setUp });
}

export function surveyFor({ home, env }: Machine, location: Location, spec: TaskSpec): Promise<Survey> {
  const rules = {
    patterns: spec.carry,
    dependencies: spec.checks.setup === undefined,
    harnesses: spec.ladder.map(({ bridge }) => bridge),
  };
  return surveyCheckout(gitAt(location, env), location.prefix, home, rules);
}
