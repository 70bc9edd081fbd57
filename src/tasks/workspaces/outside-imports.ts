import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SetupError } from '../../errors/setup-error.js';
import { NAMES_PATHS } from './carry.js';
import { type Move, mentionsOf } from './relocate.js';
import type { Place } from './site.js';

const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;
const LIST_SITES = 'import site; print("\\n".join(site.getsitepackages() + [site.getusersitepackages()]))';

/** An environment outside the checkout cannot be copied, and its editable install would import the checkout's code. */
export async function refuseOutsideImports(place: Place, move: Move, tracked: readonly string[]): Promise<void> {
  if (!tracked.some((path) => PYTHON_PROJECT.test(path))) return;
  const python = process.platform === 'win32' ? 'python' : 'python3';
  const options = { cwd: place.cwd, env: place.env, extendEnv: false, reject: false, stdin: 'ignore' } as const;
  const { stdout = '' } = await execa(python, ['-I', '-c', LIST_SITES], { ...options, timeout: 30_000 });
  const files = stdout
    .split(/\r?\n/)
    .filter((folder) => existsSync(folder) && !folder.startsWith(move.to))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const culprit = files.find(
    (file) => NAMES_PATHS.test(file) && mentionsOf(move.from).test(readFileSync(file, 'utf8')),
  );
  if (culprit === undefined) return;
  throw new SetupError(
    `${culprit} makes Python import from ${move.from[0]}, so a check would not test an attempt's code. ` +
      'Keep the environment in the project and activate it, or give each worktree its own: ' +
      '--setup "python3 -m venv .venv && .venv/bin/pip install -e ."',
  );
}
