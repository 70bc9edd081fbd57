import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AAC, ndjson, sandbox, until } from '../support/aac.js';
import { call, usage } from '../support/native.js';

const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

test('passes stdin, stdout, stderr and the exit code through byte for byte', async () => {
  const input = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7919) % 256));
  const result = await sandbox().proxy(['-q', '--', 'sh', '-c', 'cat; printf oops >&2; exit 7'], { input });
  expect(digest(result.bytes)).toBe(digest(input));
  expect(result).toMatchObject({ stderr: 'oops', exitCode: 7, summary: { status: 'failed', exit_code: 7 } });
});

test('passes huge lines through, parsing or counting each', async () => {
  const box = sandbox();
  const lines = [70_000, 2e6, 60e6].flatMap((size) => call('ls', { ok: true, output: 'x'.repeat(size) }));
  const stream = Buffer.from(ndjson(...lines, usage({ input: 5 })));
  const { bytes, summary } = await box.proxy(['--', 'cat', box.write('stream', stream)]);
  expect(digest(bytes)).toBe(digest(stream));
  expect(summary).toMatchObject({ lines: { total: 7, oversize: 1 }, tokens: { input: 5 } });
});

test('holds the agent back while its reader stalls, and loses nothing', async () => {
  const box = sandbox();
  const { child, result } = box.start([
    'proxy',
    '--',
    'sh',
    '-c',
    'touch began; head -c 20000000 /dev/zero; touch wrote',
  ]);
  child.stdout.pause();
  await until(async () => existsSync(box.path('began')) && (await box.json(['status'])).runs.length > 0);
  expect(existsSync(box.path('wrote'))).toBe(false);
  child.stdout.resume();
  expect((await result).bytes.length).toBe(20_000_000);
});

test('gives the agent a broken pipe when the reader goes away', async () => {
  const { child, soFar, result } = sandbox().startProxy(['--', 'yes']);
  await until(() => soFar().stdout !== '');
  child.stdout.destroy();
  const { summary, stderr } = await result;
  expect(summary.status).toBe('failed');
  expect(stderr).not.toContain('    at ');
});

test('closes the run when a large input meets a child that exits at once', async () => {
  const box = sandbox();
  const { exitCode, stderr } = await box.proxy(['-q', '--', 'true'], { input: 'x'.repeat(1e6) });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect((await box.json(['status'])).runs).toMatchObject([{ status: 'completed' }]);
});

test('prints a plain summary with no escape codes when there is no terminal', async () => {
  const { stdout, stderr } = await sandbox().proxy([], {
    input: ndjson(usage({ model: '\x1b[2Jm', input: 1234, cost_usd: 0.5 })),
  });
  expect(stdout).toContain('"usage"');
  expect(stderr).toMatch(/1 step.*\$0\.50 reported.*\n.*1,234 input/);
  expect(stderr).not.toContain('\x1b');
});

test.each([
  ['no-such-program', 127],
  ['./not-executable', 126],
])('exits as timeout(1) does for %s', async (command, code) => {
  const box = sandbox();
  box.write('not-executable', '');
  const { exitCode, stderr, summary } = await box.proxy(['--', command]);
  expect({ exitCode, status: summary.status }).toEqual({ exitCode: code, status: 'failed' });
  expect(stderr).toContain(command);
});

test('splits --command as a shell would, and passes arguments that look like numbers unchanged', async () => {
  const { stdout } = await sandbox().run([
    'connect',
    '--command',
    `printf '%s|' "a b" c\\ d '$HOME'`,
    '--',
    '007',
    '1e3',
  ]);
  expect(stdout).toBe('a b|c d|$HOME|007|1e3|');
});

test('keeps stdout and stderr whole when they share one pipe', () => {
  const { env, cwd } = sandbox();
  const line = `"${process.execPath}" "${AAC}" proxy -q -- sh -c 'head -c 500000 /dev/zero; head -c 500000 /dev/zero >&2' 2>&1 | wc -c`;
  expect(execFileSync('sh', ['-c', line], { env, cwd, encoding: 'utf8' }).trim()).toBe('1000000');
});

test('steps aside under AAC_DISABLE', async () => {
  const box = sandbox();
  const result = await box.run(['proxy', '--', 'sh', '-c', 'echo "[$AAC_PROTOCOL]"; exit 3'], {
    env: { AAC_DISABLE: '1' },
  });
  expect(result).toMatchObject({ stdout: '[]\n', stderr: '', exitCode: 3 });
  expect(existsSync(box.home)).toBe(false);
});
