import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRun } from '../../src/runs/open-run.js';
import { steadyClock } from '../../src/supervisor/loop/run.js';
import { superviseAgent } from '../../src/supervisor/supervise.js';
import { runShell } from '../../src/system/shell-command.js';
import { ndjson } from '../support/aac.js';
import { decide, event, hello } from '../support/native.js';
import { testContext } from '../support/replay.js';

// The agents are real processes, but time passes only when a test says so.
let now = 0;
vi.spyOn(performance, 'now').mockImplementation(() => now);
vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });

async function pass(seconds: number) {
  for (let left = seconds * 1000; left > 0; left -= 100) {
    now += 100;
    await vi.advanceTimersByTimeAsync(100);
  }
}

/** As after Ctrl-Z and `fg`: the clock has jumped, and every timer is overdue. */
async function suspend(seconds: number) {
  now += seconds * 1000;
  await vi.advanceTimersByTimeAsync(seconds * 1000);
}

function folder() {
  const cwd = mkdtempSync(join(tmpdir(), 'aac-deadlines-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  return cwd;
}

const WAIT_FOR_GO = 'until [ -e go ]; do sleep 0.02; done';

/** The agent prints the native lines that it is told to, and is silent in between. */
async function startAgent(settings: object) {
  const context = await testContext({ settings });
  const run = createRun(context, { clock: steadyClock });
  const [stdin, cwd] = [new PassThrough(), folder()];
  const logged = (type: string) =>
    new Promise((resolve) => run.watch({ name: 'test', logged: ({ event }) => event.type === type && resolve(type) }));
  run.start();
  const outcome = superviseAgent(run, {
    ...context.settings,
    bridges: context.bridges,
    command: ['grep', '--line-buffered', '-v', '"decision"'],
    cwd,
    env: { PATH: process.env.PATH },
    stdin,
    stdout: undefined,
    display: undefined,
    answers: true,
    steer: false,
  });
  const say = (line: { type: string }) => stdin.write(ndjson(line)) && logged(line.type);
  await say(hello());
  return { run, cwd, say, logged, outcome };
}

test('ends a silent agent at the idle limit, but not while a tool is running', async () => {
  const { run, say, outcome } = await startAgent({ limits: { max_idle: '5s' } });
  await say(event('tool', { id: 1, name: 'make' }));
  await pass(12);
  await say(event('tool_result', { id: 1 }));
  await pass(4);
  expect(run.state.stop).toBeUndefined();
  await pass(2);
  expect(await outcome).toMatchObject({ exitCode: 124 });
  expect(run.summary()).toMatchObject({ stop_reason: 'max_idle', lines: { total: 3 } });
});

test('does not take the wait for a checker for silence', async () => {
  const checkers = [{ files: '*.js', command: `${WAIT_FOR_GO}; echo wrong; false` }];
  const { run, cwd, say, logged, outcome } = await startAgent({ limits: { max_idle: '3s' }, checkers });
  await say(event('tool', { id: 1, name: 'write', kind: 'edit', paths: ['a.js'] }));
  await say(event('tool_result', { id: 1 }));
  const found = logged('finding');
  const decided = say(decide());
  await say(event('message', { text: 'This comes after the question' }));
  await pass(8);
  writeFileSync(join(cwd, 'go'), '');
  await Promise.all([found, decided]);
  await pass(2);
  expect(run.state.stop).toBeUndefined();
  // An agent that asks has the grace period to end by itself.
  await pass(8);
  expect(await outcome).toMatchObject({ exitCode: 124 });
});

test.each(['max_idle', 'max_time'])('leaves the time that it was suspended out of %s', async (limit) => {
  const { run, outcome } = await startAgent({ limits: { [limit]: '5s' } });
  await pass(2);
  await suspend(60);
  await pass(2);
  expect(run.state.stop).toBeUndefined();
  await pass(2);
  await outcome;
  expect(run.state.stop).toMatchObject({ reason: limit, used: expect.closeTo(5000, -3) });
});

test("leaves it out of a check's time limit too", async () => {
  const cwd = folder();
  const result = runShell(WAIT_FOR_GO, { cwd, env: { PATH: process.env.PATH }, timeoutMs: 5000 });
  await suspend(60);
  writeFileSync(join(cwd, 'go'), '');
  expect(await result).toMatchObject({ exitCode: 0, cutOff: false });
});
