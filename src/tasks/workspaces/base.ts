import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';

import { Git } from './git.js';
import { pathWithin } from './relocate.js';
import type { Base } from './site.js';
import { commitFolder, type Folder } from './snapshot.js';
import { surveyCheckout } from './survey.js';

const NEVER_RESTORED = ['node_modules', '.venv', 'venv', '__pycache__'];

export interface BaseRequest {
  cwd: string;
  env: Environment;
  home: string;
  /** A folder of the task's own. */
  folder: string;
  inPlace: boolean;
}

/** Records the user's files, uncommitted work included, as a commit that no branch, index or stash knows of. */
export async function takeBase({ cwd, env, home, folder, inPlace }: BaseRequest): Promise<Base> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const location = inPlace ? await privateRepository(cwd, env, folder) : await locateCheckout(cwd, env);
  const git = gitAt(location, env);
  const nothing = { patterns: [], dependencies: false, harnesses: [] };
  const { leftBehind } = await surveyCheckout(git, location.prefix, home, nothing);
  const ownData = pathWithin(location.root, realpathSync(home))?.replaceAll(sep, '/');
  const base = { ...location, inPlace, leftOut: ownData ? [...leftBehind, ownData] : leftBehind };
  const head = (await git.attempt(['rev-parse', '--verify', '--quiet', 'HEAD'])).stdout.trim() || undefined;
  return { ...base, commit: await commitFolder(usersFolder(base, env, folder), head, 'Uncommitted work') };
}

export type Location = Pick<Base, 'root' | 'prefix' | 'gitFolder'>;

export async function locateCheckout(cwd: string, env: Environment): Promise<Location> {
  const git = new Git(cwd, env, { LC_ALL: 'C' });
  if ((await git.attempt(['rev-parse', '--git-dir'])).stderr.includes('not a git repository')) {
    throw new SetupError(
      `${cwd} is not in a git repository, so attempts cannot be isolated; run \`git init\`, or add --in-place`,
    );
  }
  const ask = (flag: string): Promise<string> => git.line(['rev-parse', flag]);
  const [root, prefix, gitFolder] = await Promise.all([
    ask('--show-toplevel'),
    ask('--show-prefix'),
    ask('--absolute-git-dir'),
  ]);
  return { root: realpathSync(root), prefix, gitFolder };
}

export function gitAt({ root, gitFolder }: Location, env: Environment): Git {
  return new Git(root, env, { GIT_DIR: gitFolder, GIT_WORK_TREE: root });
}

export function usersFolder(base: Omit<Base, 'commit'>, env: Environment, scratch: string): Folder {
  return { git: gitAt(base, env), index: join(base.gitFolder, 'index'), scratch, leftOut: base.leftOut };
}

/** For snapshots that leave nothing in the folder, and never reach above it. */
async function privateRepository(cwd: string, env: Environment, folder: string): Promise<Location> {
  const gitFolder = join(folder, 'snapshots.git');
  await new Git(folder, env).run(['init', '--quiet', '--bare', '--template=', gitFolder]);
  mkdirSync(join(gitFolder, 'info'), { recursive: true });
  writeFileSync(join(gitFolder, 'info/exclude'), `${NEVER_RESTORED.join('\n')}\n`);
  writeFileSync(join(gitFolder, 'info/attributes'), '* -text -filter -ident -working-tree-encoding\n');
  return { root: cwd, gitFolder, prefix: '' };
}
