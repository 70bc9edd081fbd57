import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { ndjson, parseLines, sandbox, until } from '../support/aac.js';
import { call, decide, end, hello, nodeAgent, times, usage } from '../support/native.js';

async function listening(box: ReturnType<typeof sandbox>, path: string) {
  const server = box.startProxy(['--listen', path]);
  await until(() => server.soFar().stderr.includes('listening'));
  return server;
}

test('serves several clients at once on an owner-only socket, each as a run of its own', async () => {
  const box = sandbox();
  const path = box.path('s');
  const server = await listening(box, path);
  expect(statSync(path).mode & 0o777).toBe(0o600);

  const clients = ['a', 'b', 'c'].map((id) => ({ id, socket: connect(path) }));
  for (const { id, socket } of clients) socket.write(ndjson(hello({ models: [{ id }] }), decide({ id })));
  for (const { id, socket } of clients) {
    const { value } = await createInterface({ input: socket })[Symbol.asyncIterator]().next();
    expect(JSON.parse(value)).toMatchObject({ id, resource: id });
  }
  for (const { socket } of clients.slice(1)) socket.end(ndjson(usage({ input: 1 }), end()));
  await until(() => server.summaries().length === 2);
  server.child.kill('SIGTERM');

  const { exitCode, stdout } = await server.result;
  expect(exitCode).toBe(143);
  expect(parseLines(stdout)).toHaveLength(10);
  expect(server.summaries().map(({ status }) => status)).toEqual(['completed', 'completed', 'interrupted']);
  expect(existsSync(path)).toBe(false);
});

test('replaces a stale socket, but neither a live one nor an ordinary file', async () => {
  const box = sandbox();
  const path = box.path('s');
  spawnSync(process.execPath, [
    '-e',
    `require('net').createServer().listen('${path}', () => process.kill(process.pid, 9))`,
  ]);
  expect(existsSync(path)).toBe(true);
  await listening(box, path);
  expect(await box.run(['proxy', '--listen', path])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('another process'),
  });
  expect((await box.run(['proxy', '--listen', box.write('notes', 'mine')])).exitCode).toBe(125);
  expect(box.read('notes')).toBe('mine');
});

test('reads a FIFO as one run', async () => {
  const box = sandbox();
  execFileSync('mkfifo', [box.path('fifo')]);
  const stream = ndjson(usage({ input: 4 }), end());
  const [result] = await Promise.all([box.proxy(['--listen', 'fifo']), writeFile(box.path('fifo'), stream)]);
  expect(result).toMatchObject({ exitCode: 0, stdout: stream, summary: { exit_code: null, tokens: { input: 4 } } });
});

test('closes a pipe at a limit, and says that this is all it can do', async () => {
  const { child, result } = sandbox().startProxy(['--max-steps', '2'], { input: null });
  child.stdin.write(ndjson(...times(3, () => usage({ input: 1 }))));
  expect(await result).toMatchObject({ exitCode: 124, stderr: expect.stringContaining('can only close the pipe') });
});

test('replays a recording to the same figures, with its timing, and adds nothing to the ledger', async () => {
  const box = sandbox();
  const lines = [usage({ input: 9, cost_usd: 2 }), ...call('ls')];
  const agent = nodeAgent(
    `console.log('hi'); ${JSON.stringify(lines)}.forEach(say); await sleep(400); say({ type: 'end' }); process.exit(3);`,
  );
  const { summary } = await box.proxy(['--record', 'run.ndjson', '--', ...agent]);
  const { tokens, cost, lines: counts, decisions, status, exit_code, steps } = summary;

  expect(await box.json(['replay', 'run.ndjson'])).toMatchObject({
    tokens,
    cost,
    lines: counts,
    decisions,
    status,
    exit_code,
    steps,
  });
  expect(await box.json(['replay', 'run.ndjson', '--max-time', '1ms'])).toMatchObject({ stop_reason: 'max_time' });
  expect(statSync(box.path('run.ndjson')).mode & 0o777).toBe(0o600);
  expect(await box.json(['status'])).toMatchObject({ today: { usd: 2 }, runs: [{ run: summary.run }] });
});

test('names a file that cannot be replayed', async () => {
  expect(await sandbox().run(['replay', 'gone.jsonl'])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('gone.jsonl'),
  });
});
