import type { Environment } from '../../../protocol/bridge.js';
import type { RunContext } from '../../runs/context.js';
import { taskFolder } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import type { TaskState } from '../state.js';
import { runCommand } from '../verifiers/command.js';
import { gitAt, type Location } from './base.js';
import { upgradeBase } from './first-release.js';
import { InPlaceSite } from './in-place-site.js';
import type { Place, Site, SiteOptions } from './site.js';
import { type Survey, surveyCheckout } from './survey.js';
import { WorktreeSite } from './worktrees/worktree-site.js';

interface Machine {
  home: string;
  env: Environment;
}

export async function openSite(
  { home, env, settings }: RunContext,
  state: TaskState,
  signal: AbortSignal,
  voice: Pick<SiteOptions, 'warn' | 'say'>,
): Promise<Site> {
  const { id, spec, attempts } = state;
  const folder = taskFolder(home, id);
  state.base = await upgradeBase(state, folder, env);
  const options = { task: id, base: state.base, home, env, folder, ...voice };
  if (state.base.inPlace) {
    const site = new InPlaceSite(options);
    const wasAtWork = attempts.some(
      ({ run, commit, kind }) => run !== null && commit === undefined && kind !== 'review',
    );
    await site.begin({ wasAtWork, commits: attempts.flatMap(({ commit }) => commit ?? []) });
    return site;
  }
  const { setup: line, timeoutMs } = spec.checks;
  const setUp = async (place: Place): Promise<string | undefined> => {
    const { verdict, detail, output } = await runCommand(place, { line: line ?? '', timeoutMs, signal });
    return verdict === 'PASS' || signal.aborted ? undefined : `${detail}: ${output}`;
  };
  const { carried } = state.base.sealed ?? (await surveyFor({ home, env }, state.base, spec));
  return new WorktreeSite({
    ...options,
    carried,
    spareBytes: settings.task.warm_disk,
    setUp: line === undefined ? undefined : setUp,
  });
}

export function surveyFor({ home, env }: Machine, location: Location, spec: TaskSpec): Promise<Survey> {
  const rules = {
    patterns: spec.carry,
    dependencies: spec.checks.setup === undefined,
    harnesses: spec.ladder.map(({ bridge }) => bridge),
  };
  return surveyCheckout(gitAt(location, env), location.prefix, home, rules);
}
