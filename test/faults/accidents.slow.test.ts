import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/system/process-table.js';
import { AAC, ndjson, parseLines, sandbox, until } from '../support/aac.js';
import { call, end, nodeAgent, times, usage } from '../support/native.js';
import { dice, PATIENT, ROUNDS } from './effort.js';
import { integrityOf } from './integrity.js';

/** Spends a cent every few milliseconds, for ever, and does not mind a broken pipe. */
const SPENDER = nodeAgent(`
  process.stdout.on('error', () => {});
  for (let n = 1; ; n += 1) {
    say({ type: 'usage', input: 1, cost_usd: 0.01, pid: process.pid });
    await sleep(3);
  }`);

test('keeps the store whole, and ends the agent, whenever aac or the agent is killed', PATIENT, async () => {
  const box = sandbox();
  const roll = dice();
  for (let round = 1; round <= 6 * ROUNDS; round += 1) {
    const { child, soFar, result } = box.startProxy(['--', ...SPENDER]);
    await until(() => soFar().stdout.includes('\n'));
    const { pid } = JSON.parse(soFar().stdout.split('\n')[0]);
    const stored = await until(async () =>
      (await box.json(['status'])).runs.find((run) => run.status === 'running' && run.steps > 0),
    );
    const lines = () => soFar().stdout.split('\n').length;
    const linesAtKill = lines() + roll.below(80);
    await until(() => lines() >= linesAtKill);
    const killsAgent = round % 3 === 0;
    process.kill(killsAgent ? pid : child.pid, 'SIGKILL');
    await until(() => !isAlive(pid));
    const { exitCode, stdout } = await result;

    const run = await box.json(['status', stored.run]);
    expect(run).toMatchObject({ status: killsAgent ? 'failed' : 'interrupted', tokens: { complete: false } });
    expect(run.steps).toBeGreaterThanOrEqual(killsAgent ? parseLines(stdout).length : stored.steps);
    expect(exitCode).toBe(killsAgent ? 137 : null);
    expect(integrityOf(box.home)).toBe('ok');
  }
});

const mayMount = spawnSync('unshare', ['--map-root-user', '--mount', 'true']).status === 0;

test.skipIf(!mayMount)('goes on, limits and all, when the disk fills up', () => {
  const box = sandbox();
  const stream = ndjson(...times(5000, (n) => [usage({ input: 1, cost_usd: 1 }), ...call(`ls ${n}`)]));
  box.write('stream', stream);
  const script = `mkdir "$AAC_HOME" && mount -t tmpfs -o size=600k none "$AAC_HOME" &&
    "$0" "$1" proxy --max-cost 4999.5 --summary summary -- cat stream > out; echo $?; cp -r "$AAC_HOME" copy`;
  const { stdout } = spawnSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, process.execPath, AAC], {
    ...box,
    encoding: 'utf8',
  });
  expect(stdout).toBe('124\n');
  expect(stream.startsWith(box.read('out'))).toBe(true);
  expect(JSON.parse(box.read('summary'))).toMatchObject({
    cost: { usd: 5000 },
    warnings: [expect.stringContaining('full')],
  });
  expect(integrityOf(box.path('copy'))).toBe('ok');
});

test.each([1, -1])('takes no notice of a clock that jumps by %i year', async (years) => {
  const box = sandbox();
  const jump = `const real = Date.now; process.on('SIGWINCH', () => { Date.now = () => real() + ${years} * 31536e6; console.error('jumped'); });`;
  const env = { NODE_OPTIONS: `--require ${box.write('jump.cjs', jump)}` };
  const { child, soFar, result } = box.startProxy(['--max-time', '1h', '--max-idle', '1h'], { input: null, env });
  child.stdin.write(ndjson(usage({ input: 1 })));
  await until(() => soFar().stdout !== '');
  child.kill('SIGWINCH');
  await until(() => soFar().stderr.includes('jumped'));
  child.stdin.end(ndjson(usage({ input: 1 }), end()));
  const { summary } = await result;
  expect(summary).toMatchObject({ status: 'completed', steps: 2 });
  expect(summary.duration_ms).toBeLessThan(3_600_000);
});

test('fires a limit while the reader is stalled', async () => {
  const box = sandbox();
  const flood = 'x'.repeat(5000);
  const { child, result } = box.startProxy(['--max-time', '1s', '--', 'yes', box.root + flood]);
  child.stdout.pause();
  await until(async () => (await box.json(['status'])).runs[0]?.stop_reason === 'max_time');
  // The agent may have been ended before it could tell its process ID.
  await until(() => spawnSync('pgrep', ['-f', `^yes ${box.root}`]).status === 1);
  child.stdout.resume();
  expect((await result).exitCode).toBe(124);
});

test('passes an endless line, and deep nesting, through under a memory cap', () => {
  const box = sandbox();
  box.write('deep', `{"aac":1,"type":"tool","name":"x","input":${'['.repeat(15e6)}${']'.repeat(15e6)}}\n`);
  const agent = `cat deep; head -c 400000000 /dev/zero; echo; echo '${JSON.stringify(usage({ input: 3 }))}'`;
  const peak = box.write(
    'peak.cjs',
    `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`,
  );
  const args = ['--max-old-space-size=150', '-r', peak, AAC, 'proxy', '--summary', 'summary', '--', 'sh', '-c', agent];
  expect(spawnSync(process.execPath, args, { ...box, stdio: 'ignore' }).status).toBe(0);
  expect(JSON.parse(box.read('summary'))).toMatchObject({ lines: { total: 3 }, tokens: { input: 3 } });
  expect(Number(box.read('peak')) / 1024).toBeLessThan(390);
});

test('loses nothing of 64 runs at once on one store', PATIENT, async () => {
  const box = sandbox();
  const input = ndjson(...times(50, (n) => [usage({ input: 1, cost_usd: 0.25 }), ...call(`ls ${n}`)]), end());
  const results = await Promise.all(times(64, () => box.proxy([], { input })));
  expect(results.flatMap(({ summary }) => summary.warnings ?? [])).toEqual([]);
  const { runs, today } = await box.json(['status', '-n', '100']);
  expect(runs.map(({ status }) => status)).toEqual(times(64, () => 'completed'));
  expect(today.usd).toBe(64 * 50 * 0.25);
  expect(parseLines((await box.run(['logs', '-n', '10k', '--json'])).stdout)).toHaveLength(64 * 51);
});
