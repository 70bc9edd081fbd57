import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, parseObject } from '../../../protocol/json.js';
import { decodeText } from '../../system/text/decode-text.js';

const BY_FILE = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['uv.lock', 'uv run pytest'],
  ['pytest.ini', 'pytest'],
  ['pyproject.toml', 'pytest'],
  ['setup.py', 'pytest'],
  ['gradlew', './gradlew test'],
  ['pom.xml', 'mvn test'],
  ['mix.exs', 'mix test'],
  ['Gemfile', 'bundle exec rake test'],
] as const;

/** The command that seems to run a folder's tests. It is only ever shown. */
export function suggestCheck(folder: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const read = (name: string): string => (has(name) ? decodeText(readFileSync(join(folder, name))) : '');
  const script = asString(asObject(parseObject(read('package.json'))?.scripts)?.test);
  if (script !== undefined && !script.includes('no test specified')) {
    return `${has('pnpm-lock.yaml') ? 'pnpm' : has('yarn.lock') ? 'yarn' : 'npm'} test`;
  }
  return /^test\s*:/m.test(read('Makefile')) ? 'make test' : BY_FILE.find(([name]) => has(name))?.[1];
}
