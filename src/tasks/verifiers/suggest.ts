import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, type JsonObject, parseObject } from '../../../protocol/json.js';
import { decodeText } from '../../system/text/decode-text.js';

const BY_FILE = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['uv.lock', 'uv run pytest'],
  ['pytest.ini', 'pytest'],
  ['pyproject.toml', 'pytest'],
  ['setup.py', 'pytest'],
  ['conftest.py', 'pytest'],
  ['gradlew', './gradlew test'],
  ['pom.xml', 'mvn test'],
  ['mix.exs', 'mix test'],
  ['Gemfile', 'bundle exec rake test'],
] as const;
const PACKAGE_MANAGERS = [
  { lock: 'pnpm-lock.yaml', test: 'pnpm test', install: 'pnpm install' },
  { lock: 'yarn.lock', test: 'yarn test', install: 'yarn install' },
  { lock: 'bun.lock', test: 'bun run test', install: 'bun install' },
  { lock: 'package-lock.json', test: 'npm test', install: 'npm ci' },
];
const WITHOUT_LOCK = { test: 'npm test', install: 'npm install --no-package-lock' };

/** The command that seems to run a folder's tests. aac never runs it unasked. */
export function suggestCheck(folder: string): string | undefined {
  if (packageIn(folder)) return managerOf(folder).test;
  if (/^test\s*:/m.test(read(folder, 'Makefile'))) return 'make test';
  return BY_FILE.find(([name]) => existsSync(join(folder, name)))?.[1];
}

/** The command that installs the packages which that check needs, if they are missing, as in a fresh clone. */
export function suggestSetup(folder: string): string | undefined {
  const found = packageIn(folder);
  if (!found || ['node_modules', '.pnp.cjs'].some((name) => existsSync(join(folder, name)))) return undefined;
  const lists = (key: string): boolean => Object.keys(asObject(found.manifest[key]) ?? {}).length > 0;
  const needsPackages = lists('dependencies') || (lists('devDependencies') && !found.script.startsWith('node '));
  return needsPackages ? managerOf(folder).install : undefined;
}

/** Absent unless it has a test script. `npm init` writes one that only fails. */
function packageIn(folder: string): { manifest: JsonObject; script: string } | undefined {
  const manifest = parseObject(read(folder, 'package.json'));
  const script = asString(asObject(manifest?.scripts)?.test);
  return manifest && script && !script.includes('no test specified') ? { manifest, script } : undefined;
}

function managerOf(folder: string): typeof WITHOUT_LOCK {
  return PACKAGE_MANAGERS.find(({ lock }) => existsSync(join(folder, lock))) ?? WITHOUT_LOCK;
}

function read(folder: string, name: string): string {
  return existsSync(join(folder, name)) ? decodeText(readFileSync(join(folder, name))) : '';
}
