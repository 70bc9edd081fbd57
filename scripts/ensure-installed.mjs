// Lets `npm start`, `npm test` and an install from a git URL work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const toolsArePresent = ['esbuild', 'typescript', 'vitest'].every((name) => existsSync(`node_modules/${name}`));
const onlyBuilding = process.argv.includes('--build-only');
// An install that was only for building has left SQLite uncompiled, which matters to an old Node (src/store/driver.ts).
const compilesSqlite = !onlyBuilding && Number(process.versions.napi) < 10;
const sqliteIsMissing = compilesSqlite && !existsSync('node_modules/better-sqlite3/build/Release/better_sqlite3.node');

if (!toolsArePresent || sqliteIsMissing) {
  if (compilesSqlite) console.error('Installing dependencies. SQLite may compile, which takes a minute or two.');
  // A global install passes its own settings down, which would send these packages to the global folder.
  const local = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false', '--include=dev'];
  const flags = [...local, '--no-audit', '--no-fund', ...(compilesSqlite ? [] : ['--ignore-scripts'])];
  const { status } = spawnSync('npm', ['ci', ...flags], { stdio: [0, 2, 2], shell: process.platform === 'win32' });
  process.exit(status ?? 1);
}
