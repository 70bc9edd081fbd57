import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { SetupError } from '../../system/setup-error.js';
import { mentionsOf } from './relocate.js';
import type { Place, Site } from './site.js';
import { NAMES_PATHS } from './worktrees/carry.js';

const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;
/** These make or choose an environment for the folder that they run in. */
const OWN_ENVIRONMENT = /\b(uv|poetry|pdm|hatch|pipenv|pixi|tox|nox)\b/;
const PROGRAM_FOLDER = /[^\s"';&|=(]+[/\\](?:bin|Scripts)(?=[/\\])/g;
const LIST_SITES = 'import site; print("\\n".join(site.getsitepackages() + [site.getusersitepackages()]))';

/** An environment outside the checkout cannot be copied, and its editable install would import the checkout's code. */
export async function refuseOutsideImports(
  { git, base }: Pick<Site, 'git' | 'base'>,
  place: Place,
  line: string,
): Promise<void> {
  const { move } = place;
  if (move === undefined) return;
  const files = await git.fields(['ls-tree', '-r', '-z', '--name-only', base.commit]);
  if (!files.some((path) => PYTHON_PROJECT.test(path))) return;
  for (const python of interpretersOf(place, line)) {
    const options = { cwd: place.cwd, env: place.env, extendEnv: false, reject: false, timeout: 30_000 };
    const { stdout = '' } = await execa(python, ['-I', '-c', LIST_SITES], { ...options, stdin: 'ignore' });
    const culprit = stdout
      .split(/\r?\n/)
      .filter((folder) => existsSync(folder) && !folder.startsWith(move.to))
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .find((file) => NAMES_PATHS.test(file) && mentionsOf(move.from).test(readFileSync(file, 'utf8')));
    if (culprit === undefined) continue;
    throw new SetupError(
      `${culprit} makes Python import from ${base.root}, so a check would not test an attempt's code. ` +
        'Keep the environment in the project, or give each worktree its own: ' +
        '--setup "python3 -m venv .venv && .venv/bin/pip install -e ." --verify ".venv/bin/python -m pytest"',
    );
  }
}

/** The Python beside each program that a command names by its path, or else the one on the PATH. */
function interpretersOf({ cwd, env, relocate }: Place, line: string): string[] {
  const name = process.platform === 'win32' ? 'python.exe' : 'python3';
  const expanded = relocate(line)
    .replace(/(?<=^|\s)~(?=\/)/g, '$HOME')
    .replace(/\$\{?(\w+)\}?/g, (_, variable: string) => env[variable] ?? '');
  const named = (expanded.match(PROGRAM_FOLDER) ?? []).map((folder) => resolve(cwd, folder, name)).filter(existsSync);
  return named.length > 0 || OWN_ENVIRONMENT.test(line) ? named : [name];
}
