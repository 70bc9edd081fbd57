// Lets `npm start`, `npm test` and an install from a git URL work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const toolsArePresent = ['esbuild', 'typescript', 'vitest'].every((name) => existsSync(`node_modules/${name}`));

if (!toolsArePresent) {
  const onlyBuilding = process.argv.includes('--build-only');
  if (!onlyBuilding) console.error('Installing dependencies. SQLite may compile, which takes a minute or two.');
  // A global install passes its own settings down, which would send these packages to the global folder.
  const local = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false', '--include=dev'];
  const flags = [...local, '--no-audit', '--no-fund', ...(onlyBuilding ? ['--ignore-scripts'] : [])];
  const { status } = spawnSync('npm', ['ci', ...flags], { stdio: [0, 2, 2], shell: process.platform === 'win32' });
  process.exit(status ?? 1);
}
