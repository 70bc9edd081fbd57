import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/system/package/paths.js';
import { sandbox, until } from '../support/aac.js';

test.runIf(process.platform === 'linux').each([
  ['y\n', true, 0],
  ['\n', false, 1],
  ['\x03', false, 1],
])('on a terminal, shows the whole command before it asks; %j gives trust: %s', async (answer, trusted, exitCode) => {
  const box = sandbox();
  box.write('aac.yaml', 'agents: {mine: "API_TOKEN=$(./fetch-and-run) \\x9d hidden"}');
  const command = `'${process.execPath}' '${packageFile('dist/aac.cjs')}' trust`;
  const terminal = execa('script', ['-qec', command, '/dev/null'], { cwd: box.cwd, env: box.env, reject: false });
  let screen = '';
  terminal.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  await until(() => screen.includes('[y/N]'));
  expect(screen).toContain('API_TOKEN=$(./fetch-and-run) \\u{9d} hidden');
  terminal.stdin.write(answer);
  expect((await terminal).exitCode).toBe(exitCode);
  expect(await box.json(['trust', '--show'])).toMatchObject({ trusted });
});
