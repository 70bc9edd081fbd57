import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { looksLikeNohup } from '../../../src/system/processes/nohup.js';
import { AAC, sandbox, until } from '../../support/aac.js';

const TO_A_FILE = { hasTerminalStream: false, outputIsPipe: false, launcher: 'aac', parentIgnoresHangUp: false };

test.each([
  ['aac >log', {}, false],
  ['nohup aac | tee log', { launcher: 'nohup', outputIsPipe: true }, true],
  ['a line of a script under nohup', { parentIgnoresHangUp: true, outputIsPipe: true }, true],
  ['the same on macOS, which hides the parent', { parentIgnoresHangUp: undefined }, true],
  ['nice nohup aac >log', { launcher: 'unknown' }, true],
  ['a program that reads the output', { launcher: 'unknown', outputIsPipe: true }, false],
  ['a terminal that an editor under nohup has opened', { launcher: 'nohup', hasTerminalStream: true }, false],
])('tells whether %s is under nohup', (_, start, expected) => {
  expect(looksLikeNohup({ ...TO_A_FILE, ...start })).toBe(expected);
});

test.each([
  ['nohup', 0, 'done\n'],
  ['', 129, ''],
])('meets a hang-up as the bare agent does, when started with "%s"', async (launcher, exitCode, output) => {
  const box = sandbox();
  const agent = ['sh', '-c', 'touch started; until [ -e go ]; do sleep 0.02; done; echo done'];
  const line = `set -m; ${launcher} "$@" </dev/null >out 2>&1 & echo $! >pid; wait $!`;
  const args = ['-c', line, 'bash', process.execPath, AAC, 'proxy', '--quiet', '--', ...agent];
  const exited = once(spawn('bash', args, { cwd: box.cwd, env: box.env, stdio: 'ignore' }), 'exit');
  await until(() => existsSync(box.path('started')));
  process.kill(-Number(box.read('pid')), 'SIGHUP');
  box.write('go', '');
  expect(await exited).toEqual([exitCode, null]);
  expect(box.read('out')).toBe(output);
});
