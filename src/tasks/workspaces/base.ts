import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { SetupError } from '../../system/setup-error.js';
import { laterOnDisk, pathText, rawPath } from './files/disk.js';
import { differences, isSameToGit, SUBMODULE, setEntry } from './files/entries.js';
import { Git } from './git.js';
import { recordFolder } from './record.js';
import { pathWithin } from './relocate.js';
import type { Base } from './site.js';
import { Snapshots } from './snapshots.js';
import { surveyCheckout } from './survey.js';
import { Spares } from './worktrees/spares.js';

const NEVER_RESTORED = ['node_modules', '.venv', 'venv', '__pycache__'];
export const SNAPSHOTS = 'snapshots.git';

export interface BaseRequest {
  cwd: string;
  env: Environment;
  home: string;
  /** A folder of the task's own. */
  folder: string;
  inPlace: boolean;
}

export type Location = Pick<Base, 'root' | 'prefix' | 'gitFolder'>;

/** Records the user's files, uncommitted work included. Nothing is written to their repository. */
export async function takeBase({ cwd, env, home, folder, inPlace }: BaseRequest): Promise<Base> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const location = inPlace
    ? { root: cwd, prefix: '', gitFolder: join(folder, SNAPSHOTS) }
    : await locateCheckout(cwd, env);
  const { root, prefix } = location;
  const history = await startSnapshots(new Git(root, env), folder, env, inPlace);
  const takenAt = await laterOnDisk(folder);
  const nothing = { patterns: [], dependencies: false, harnesses: [] };
  const { carried, leftBehind, submodules, isDirty } = await surveyCheckout(
    gitAt(location, env),
    prefix,
    home,
    nothing,
  );
  const ownData = pathWithin(root, realpathSync(home))?.replaceAll(sep, '/');
  const leftOut = [...leftBehind, ...carried.filter((path) => !submodules.has(path)), ...(ownData ? [ownData] : [])];

  const snapshots = new Snapshots({ root, ...history }, env);
  const [committed, spares] = [await snapshots.filesOf(history.head), new Spares(home, root)];
  const seen = inPlace ? undefined : spares.sightings();
  const skipped = new Set([...leftOut, ...submodules.keys()].map(rawPath));
  const { files, nested, read } = await recordFolder(snapshots, { root, leftOut: skipped, stored: committed, seen });
  if (seen) spares.saveSightings(files, seen, read);
  for (const [path, id] of submodules) setEntry(files, rawPath(path), { mode: SUBMODULE, id });

  const parent = inPlace ? undefined : history.head;
  const commit =
    parent !== undefined && differences(committed, files).every(({ from, to }) => isSameToGit(from, to))
      ? snapshots.describe(parent, files)
      : await snapshots.commit(parent, files, 'Uncommitted work');
  return { ...location, ...history, commit, inPlace, isDirty, takenAt, leftOut: [...leftOut, ...nested.map(pathText)] };
}

/** Makes a task's private repository, which borrows from the user's if `git` runs in one. */
export async function startSnapshots(
  git: Git,
  folder: string,
  env: Environment,
  inPlace: boolean,
): Promise<Pick<Base, 'snapshots' | 'objects' | 'head'>> {
  const questions = ['--show-object-format', '--git-path', 'objects', '--git-path', 'info/exclude'];
  const { stdout } = await git.attempt([
    'rev-parse',
    ...questions,
    '--verify',
    '--quiet',
    inPlace ? 'HEAD:./' : 'HEAD',
  ]);
  const [format, objects, exclude, head] = stdout.split('\n').map((line) => line || undefined);
  const personal = (await git.attempt(['config', '--path', 'core.excludesFile'])).stdout.trim() || undefined;
  const rules = [personal, exclude].flatMap((file) =>
    file && existsSync(resolve(git.cwd, file)) ? readFileSync(resolve(git.cwd, file), 'utf8') : [],
  );
  const snapshots = join(folder, SNAPSHOTS);
  await Snapshots.create(snapshots, env, format ?? 'sha1', [...rules, ...(inPlace ? NEVER_RESTORED : [])].join('\n'));
  return { snapshots, objects: objects && resolve(git.cwd, objects), head };
}

export async function locateCheckout(
  cwd: string,
  env: Environment,
  consequence = 'so attempts cannot be isolated; run `git init`, or add --in-place',
): Promise<Location> {
  const git = new Git(cwd, env, { LC_ALL: 'C' });
  const { exitCode, stdout, stderr } = await git.attempt([
    'rev-parse',
    '--show-toplevel',
    '--show-prefix',
    '--absolute-git-dir',
  ]);
  if (stderr.includes('not a git repository')) {
    throw new SetupError(`${cwd} is not in a git repository, ${consequence}`);
  }
  if (exitCode !== 0) throw new SetupError(`git rev-parse failed in ${cwd}: ${stderr.trim()}`);
  const [root = '', prefix = '', gitFolder = ''] = stdout.split('\n');
  return { root: realpathSync(root), prefix, gitFolder };
}

export function gitAt({ root, gitFolder }: Location, env: Environment): Git {
  return new Git(root, env, { GIT_DIR: gitFolder, GIT_WORK_TREE: root });
}
