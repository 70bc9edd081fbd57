import { expect, test } from 'vitest';
import { isAlive } from '../../src/system/process-table.js';
import { AAC, ndjson, sandbox, until } from '../support/aac.js';
import { nodeAgent, usage } from '../support/native.js';

/** Prints the IDs of a grandchild that ignores SIGTERM, and of one in a session of its own whose parent is gone. */
const FAMILY = `sh -c 'trap "" TERM INT; echo $$; exec sleep 600' & (setsid sh -c 'echo $$; exec sleep 600' &);`;
const pidsIn = (text: string) => text.split('\n').filter(Boolean).map(Number);

async function startFamily(box: ReturnType<typeof sandbox>, flags: string[] = []) {
  const started = box.startProxy([...flags, '--', 'sh', '-c', `${FAMILY} echo $$; wait`]);
  await until(() => pidsIn(started.soFar().stdout).length === 3);
  return { ...started, pids: pidsIn(started.soFar().stdout) };
}

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('leaves nothing behind after %s', async (signal, code) => {
  const { child, pids, result } = await startFamily(sandbox());
  child.kill(signal);
  expect(await result).toMatchObject({ exitCode: code, summary: { status: 'interrupted', exit_code: code } });
  expect(pids.filter(isAlive)).toEqual([]);
});

test('leaves nothing behind when aac is killed, and shows the run as interrupted', async () => {
  const box = sandbox();
  const { child, pids } = await startFamily(box);
  await until(async () => (await box.json(['status'])).runs[0]?.status === 'running');
  child.kill('SIGKILL');
  await until(() => !pids.some(isAlive));
  expect((await box.json(['status'])).runs).toMatchObject([{ status: 'interrupted' }]);
});

test('does not wait for a grandchild that holds the pipe after the agent has exited', async () => {
  const { stdout, exitCode } = await sandbox().proxy(['--', 'sh', '-c', 'sleep 600 & echo $!']);
  expect(exitCode).toBe(0);
  expect(isAlive(Number(stdout))).toBe(false);
});

test('passes a signal on once, and takes the exit code that the agent chooses', async () => {
  const agent = nodeAgent(`
    process.on('SIGUSR2', () => console.log('usr2')).on('SIGINT', () => process.exit(9));
    console.log('ready');
    await hang();`);
  const { child, soFar, result } = sandbox().startProxy(['--', ...agent]);
  await until(() => soFar().stdout.includes('ready'));
  child.kill('SIGUSR2');
  await until(() => soFar().stdout.includes('usr2'));
  child.kill('SIGINT');
  expect(await result).toMatchObject({ stdout: 'ready\nusr2\n', exitCode: 9 });
});

test('ends by force an agent that ignores the request at a limit', async () => {
  const box = sandbox();
  box.write('aac.yaml', 'runtime: {grace: 100ms}');
  // One write holds the request that crosses the limit and a later one, so that neither races the end.
  const spend = ndjson(usage({ input: 30 }), usage({ input: 20 }));
  const agent = ['sh', '-c', 'trap "" TERM; printf %s "$0"; exec sleep 600', spend];
  const { exitCode, summary, stderr } = await box.proxy(['--max-tokens', '10', '--', ...agent]);
  expect({ exitCode, agent: summary.exit_code }).toEqual({ exitCode: 124, agent: 137 });
  expect(stderr).toContain('--max-tokens 10 (max_tokens): used 50, overshot by 40');
});

test.each(['time', 'idle'])('ends a run at its %s limit', async (limit) => {
  expect(await sandbox().proxy([`--max-${limit}`, '300ms', '--', 'sleep', '600'])).toMatchObject({
    exitCode: 124,
    summary: { stop_reason: `max_${limit}` },
  });
});

test('ends an agent that goes silent over a cap, though it asks before each step', async () => {
  const lines = ['{"aac":1,"type":"decide"}', '{"aac":1,"type":"usage","input":1,"cost_usd":3}'];
  const agent = ['sh', '-c', `printf '%s\\n' "$@"; sleep 600`, 'sh', ...lines];
  const box = sandbox();
  box.write('aac.yaml', 'runtime: {grace: 100ms}');
  const { exitCode, summary } = await box.proxy(['--max-cost', '2', '--', ...agent]);
  expect(summary.stop).toMatchObject({ reason: 'max_cost', overshoot: 1 });
  expect(exitCode).toBe(124);
});

test('holds a time limit, and closes an interrupted run, while it still reads the prompt', async () => {
  const box = sandbox();
  const start = (...flags: string[]) => {
    const started = box.startProxy(['--steer', ...flags, '--', './claude', '-p', 'Fix'], { input: null });
    started.child.stdin.write('the prompt goes on');
    return started;
  };
  const interrupted = start();
  await until(async () => (await box.json(['status'])).runs.length > 0);
  interrupted.child.kill('SIGTERM');
  expect(await interrupted.result).toMatchObject({
    exitCode: 143,
    summary: { status: 'interrupted', exit_code: null },
  });
  expect(await start('--max-time', '500ms').result).toMatchObject({
    exitCode: 124,
    summary: { stop_reason: 'max_time' },
  });
});

test('passes a signal on under AAC_DISABLE too', async () => {
  const { child, soFar, result } = sandbox().start(['proxy', '--', 'sh', '-c', 'echo $$; exec sleep 600'], {
    env: { AAC_DISABLE: '1' },
  });
  const [pid = 0] = await until(() => soFar().stdout !== '' && pidsIn(soFar().stdout));
  child.kill('SIGTERM');
  expect((await result).exitCode).toBe(143);
  expect(isAlive(pid)).toBe(false);
});

test('ends a run on `aac stop`', async () => {
  const box = sandbox();
  const { pids, result } = await startFamily(box);
  const { run } = await until(async () => (await box.json(['status'])).runs[0]);
  expect(await box.json(['stop', run.slice(0, 8)])).toEqual({ run, status: 'stopped' });
  expect(await result).toMatchObject({ exitCode: 124, summary: { stop_reason: 'user' } });
  expect(pids.filter(isAlive)).toEqual([]);
});

test('refuses to nest deeper than three', async () => {
  const nest = (depth: number) =>
    Array(depth - 1)
      .fill([process.execPath, AAC, 'proxy', '--'])
      .flat();
  const box = sandbox();
  expect(await box.proxy(['--', ...nest(3), 'echo', 'ran'])).toMatchObject({ exitCode: 0, stdout: 'ran\n' });
  const { exitCode, stdout, stderr } = await box.proxy(['--', ...nest(4), 'echo', 'ran']);
  expect({ exitCode, stdout }).toEqual({ exitCode: 124, stdout: '' });
  expect(stderr).toContain('nested 3 deep');
});

test('charges a nested run to the outer budget', async () => {
  const box = sandbox();
  const inner = `echo '{"aac":1,"type":"usage","cost_usd":3}'; sleep 600`;
  const script = `"$0" "$1" proxy -- sh -c "$2" >/dev/null`;
  const { summary } = await box.proxy(['--max-cost', '2', '--', 'sh', '-c', script, process.execPath, AAC, inner]);
  expect(summary.stop).toMatchObject({ reason: 'max_cost', used: 3 });
});

test('counts a nested stream once when it also passes through the outer run', async () => {
  const box = sandbox();
  const message = { id: 'm', model: 'claude-haiku-4-5', content: [], usage: { input_tokens: 100, output_tokens: 0 } };
  const stream = box.write('stream', ndjson({ type: 'assistant', session_id: 'one', message }));
  const other = box.write('other', ndjson({ aac: 1, type: 'usage', input: 1000 }));
  const script = `"$0" "$1" proxy --bridge claude < "$2"; "$0" "$1" proxy < "$3" > /dev/null; sleep 600`;
  const flags = ['--bridge', 'claude', '--max-tokens', '250', '--max-time', '80s'];
  const { summary } = await box.proxy([...flags, '--', 'sh', '-c', script, process.execPath, AAC, stream, other]);
  expect(summary.stop).toMatchObject({ reason: 'max_tokens', used: 1100 });
});
