import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Bridge, Command, Environment } from '../../../protocol/bridge.js';
import type { InstallPlace, InstallScope } from '../../../protocol/install.js';
import { dataFolder } from '../../settings/home.js';
import { findProgram } from '../../system/find-program.js';
import { packageFile } from '../../system/package/paths.js';
import { SetupError } from '../../system/setup-error.js';
import { hookLine } from '../../system/shell-words.js';
import { realTarget } from '../changes/files.js';

/** Where aac is installed, or is to be. */
export interface InstallTarget extends Pick<InstallPlace, 'scope' | 'project' | 'home' | 'env'> {
  /** aac's data folder. */
  data: string;
  /** Its name in the record of written files. */
  owner: string;
}

export function installTargetOf(scope: InstallScope, cwd: string, env: Environment): InstallTarget {
  // Not the top of the checkout: harnesses look for a project's settings in the folder where they start.
  const project = realTarget(cwd);
  const owner = scope === 'user' ? 'install:user' : `install:${project}`;
  return { scope, project, home: env.HOME || homedir(), env, data: dataFolder(env), owner };
}

/** By full paths: a harness may have another PATH, and SQLite's binary fits only this Node. */
export function programsFor(harness: string): InstallPlace['programs'] {
  const aac = [process.execPath, packageFile('dist/aac.cjs')];
  const hook = [process.execPath, packageFile('dist/hook.cjs'), harness];
  const noticeLine = process.platform === 'win32' ? undefined : `! ${hookLine(hook)} 2>&1 | grep '^aac: ' >&2`;
  return {
    hook,
    noticeLine,
    hookLine: quietLine(hook),
    statusLine: quietLine([...aac, 'statusline']),
    mcp: [...aac, 'mcp'],
  };
}

/** The bridges with these names; with no name, those whose harness is in use. */
export async function chooseHarnesses(
  target: InstallTarget,
  bridges: readonly Bridge[],
  names: readonly string[],
): Promise<Bridge[]> {
  const able = bridges.filter(({ installer }) => installer);
  checkNames(able, names);
  if (names.length > 0) return able.filter(({ name }) => names.includes(name));
  const inUse = await Promise.all(able.map((bridge) => isInUse(target, bridge)));
  return able.filter((_, index) => inUse[index]);
}

export function checkNames(bridges: readonly Bridge[], names: readonly string[]): void {
  const known = bridges.filter(({ installer }) => installer).map(({ name }) => name);
  const stranger = names.find((name) => !known.includes(name));
  if (stranger !== undefined) throw new SetupError(`there is no harness "${stranger}"; use one of ${known.join(', ')}`);
}

async function isInUse(target: InstallTarget, { executable, installer }: Bridge): Promise<boolean> {
  if (executable && findProgram(executable, target.env)) return true;
  // A bridge that cannot say where its settings are is found by its program alone.
  const [folder] = await Promise.allSettled([installer?.().then((loaded) => loaded.settingsFolder(target))]);
  return folder.status === 'fulfilled' && existsSync(folder.value ?? '');
}

function quietLine(command: Command): string {
  // No way of ignoring a failure works in all the shells of Windows.
  return hookLine(command) + (process.platform === 'win32' ? '' : ' 2>/dev/null || true');
}
