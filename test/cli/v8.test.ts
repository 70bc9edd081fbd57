import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ndjson, ROOT, sandbox } from '../support/aac.js';

/** Uses up processor time, as a slow machine does. */
const SLOW = 'while (process.cpuUsage().user < 1e6);';
const IS_REFUSED = `new vm.Script(fs.readFileSync('dist/proxy.cjs', 'latin1'), { cachedData: fs.readFileSync('dist/proxy.v8') })
  .cachedDataRejected`;

test('V8 accepts the compiled code that a slow build kept', () => {
  const { cwd } = sandbox();
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const env = { AAC_HOME: cwd, AAC_KEEP_COMPILED_CODE: '1' };
  const node = (...args) => execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

  node(
    '--import',
    `data:text/javascript,${SLOW}`,
    'dist/aac.cjs',
    'proxy',
    '--',
    process.execPath,
    '-e',
    'setTimeout(() => {}, 400)',
  );

  expect(node('-p', IS_REFUSED)).toBe('false\n');
});

test('this version of V8 has nothing to say of the flags that a long run sets', async () => {
  const box = sandbox();
  const stream = ndjson({ aac: 1, type: 'message', text: 'on and on' }).repeat(500);
  box.write('stream', stream);
  const { exitCode, stdout, stderr } = await box.run(['proxy', '-q', '--', 'cat', 'stream']);
  expect([exitCode, stdout, stderr]).toEqual([0, stream, '']);
});
