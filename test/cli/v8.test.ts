import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/aac.js';

const IS_REFUSED = `const read = (ending) => fs.readFileSync(process.argv[1] + ending);
  new vm.Script(String(read('.cjs')), { cachedData: read('.v8') }).cachedDataRejected`;
const CACHED = ['cli', 'hook-loop', 'proxy'];

test('V8 accepts the compiled code that the build kept', () => {
  const cwd = join(ROOT, 'dist');
  expect(readdirSync(cwd).filter((name) => name.endsWith('.v8'))).toEqual(CACHED.map((name) => `${name}.v8`));
  for (const name of CACHED) {
    expect(execFileSync(process.execPath, ['-p', IS_REFUSED, name], { cwd, env: {}, encoding: 'utf8' })).toBe(
      'false\n',
    );
  }
});
