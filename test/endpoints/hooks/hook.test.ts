import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../../src/store/database.js';
import { claudeSession, REQUEST_TOKENS } from './session.js';

const FAILURE = ['npm test', 'Exit code 1\n1 failed'] as const;
const contextOf = (output) => output?.hookSpecificOutput?.additionalContext;

test('carries a run from hook to hook, with or without the server, and ends it with the session', async () => {
  const session = claudeSession();
  expect(await session.prompt()).toBeUndefined();
  expect(await session.step(...FAILURE)).toBeUndefined();
  const server = await session.serve();
  expect(await session.step(...FAILURE)).toBeUndefined();
  server.child.kill('SIGKILL');
  await server.result;
  expect(contextOf(await session.step(...FAILURE))).toMatch(/^aac: You have run `Bash npm test` 3 times/);
  session.reply('end_turn');
  await session.hook('Stop');
  await session.hook('SessionEnd');
  expect(await session.runs()).toMatchObject([
    {
      source: 'hook',
      status: 'completed',
      conversation: 'session-1',
      goal: 'Fix the test.',
      steps: 4,
      tokens: { input: 4 * REQUEST_TOKENS },
      cost: { usd: 0.4 },
      decisions: { applied: 1 },
    },
  ]);
  expect(readdirSync(join(session.box.home, 'sessions'))).toEqual([]);
});

test('warns of a loop that goes on, but does not stop it', async () => {
  const session = claudeSession();
  const outputs = [];
  for (let step = 0; step < 9; step += 1) outputs.push(await session.step(...FAILURE));
  expect(outputs.filter((output) => output?.continue === false)).toEqual([]);
  expect(outputs.map((output) => output?.systemMessage).join()).toContain('still in its loop');
});

test('counts every one of the hooks that run at once', async () => {
  const session = claudeSession();
  await session.prompt();
  await Promise.all([1, 2, 3, 4, 5].map((step) => session.step(`echo ${step}`)));
  expect(await session.runs()).toMatchObject([{ tool_calls: 5, tokens: { input: 5 * REQUEST_TOKENS } }]);
});

test('does not charge a resumed session for its past', async () => {
  const session = claudeSession();
  session.reply('end_turn', '2020-01-01T00:00:00Z');
  await session.prompt();
  await session.step();
  expect(await session.runs()).toMatchObject([{ tokens: { input: REQUEST_TOKENS } }]);
});

test('is silent past its budget, and gives the nudge at the next hook', async () => {
  const session = claudeSession();
  await session.step(...FAILURE);
  await session.step(...FAILURE);
  expect(await session.step(...FAILURE, { AAC_HOOK_BUDGET_MS: '0' })).toBeUndefined();
  expect(await session.runs()).toMatchObject([{ tool_calls: 3, decisions: { applied: 0 } }]);
  expect(contextOf(await session.step())).toContain('You have run');
});

test('gives up on a server that never answers', async () => {
  const session = claudeSession();
  const server = createServer((client) => client.resume()).listen(join(session.box.home, 'aac.sock'));
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect(await session.prompt({ AAC_HOOK_BUDGET_MS: '100' })).toBeUndefined();
});

test('reaches the server with a payload larger than a pipe', async () => {
  const session = claudeSession();
  await session.serve();
  await session.prompt();
  // A hook that worked alone would make a new store.
  renameSync(join(session.box.home, 'aac.db'), join(session.box.home, 'moved.db'));
  const large = `Exit code 1\n${'é'.repeat(500_000)}`;
  await session.step('npm test', large);
  await session.step('npm test', large);
  expect(contextOf(await session.step('npm test', large))).toContain('3 times');
  expect(readdirSync(session.box.home)).not.toContain('aac.db');
});

test('exits 0 in silence whatever it is given', async () => {
  const { box, payloadOf } = claudeSession();
  const calls: [string[], string | null, object?][] = [
    [['claude'], 'not JSON'],
    [['claude'], '[]'],
    [['claude'], null],
    [['nobody'], payloadOf('Stop')],
    [[], payloadOf('Stop')],
    [['claude'], payloadOf('Stop'), { AAC_HOME: box.write('a-file', '') }],
  ];
  for (const [args, input, env] of calls) {
    expect(await box.run(['hook', ...args], { input, env })).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  }
});

test('steps aside under AAC_DISABLE and under aac proxy, unless the proxy cannot read the agent', async () => {
  const session = claudeSession();
  await session.prompt({ AAC_DISABLE: '1' });
  await session.prompt({ AAC_PARENT_RUN: 'outer' });
  expect(await session.runs()).toEqual([]);
  await session.prompt({ AAC_PARENT_RUN: 'outer', AAC_UNMETERED: '1' });
  expect(await session.runs()).toMatchObject([{ parent: 'outer' }]);
});

test('keeps what a locked store did not take for the next hook', async () => {
  const session = claudeSession();
  await session.prompt();
  const db = openDatabase(session.box.home);
  db.exec('BEGIN IMMEDIATE');
  await session.step();
  db.close();
  await session.step();
  expect(await session.runs()).toMatchObject([{ tool_calls: 2, tokens: { input: 2 * REQUEST_TOKENS } }]);
});

test('holds a limit with a broken store and a broken project file, and says so once', async () => {
  const session = claudeSession('limits: {max_steps: 2, warn_at: 100%}');
  writeFileSync(join(session.box.home, 'aac.db'), 'This is not a database, though it is long enough to be one.');
  session.box.write('aac.yaml', 'limits: [');
  expect((await session.prompt()).systemMessage).toContain('going on without that file');
  expect((await session.step()).systemMessage).toContain('cannot open the store');
  expect(await session.step()).toEqual({ continue: false, stopReason: expect.stringContaining('max_steps') });
});

test('takes over from a hook that was killed with the lock', async () => {
  const session = claudeSession();
  await session.prompt();
  const folder = join(session.box.home, 'sessions');
  const { child, result } = session.box.start(['--version']);
  await result;
  writeFileSync(join(folder, `${readdirSync(folder)[0]}.lock`), String(child.pid));
  await session.step();
  expect(await session.runs()).toMatchObject([{ tool_calls: 1 }]);
});

test('closes the run of a harness that was killed a day ago', async () => {
  const killed = claudeSession();
  await killed.prompt();
  const folder = join(killed.box.home, 'sessions');
  utimesSync(join(folder, readdirSync(folder)[0]), 0, 0);
  await claudeSession('', killed.box, 'session-2').prompt();
  expect(await killed.runs()).toMatchObject([
    { status: 'running' },
    { status: 'interrupted', ended_at: expect.any(Number) },
  ]);
  expect(readdirSync(folder)).toHaveLength(1);
});

test.each([false, true])("stores no secret of the agent's environment (server: %s)", async (isServed) => {
  const canary = 'c4n4ry-0123456789';
  const session = claudeSession(`agents: {mine: "run --with ${canary}"}`);
  if (isServed) await session.serve();
  const env = { DEPLOY_TOKEN: canary };
  await session.hook('UserPromptSubmit', { prompt: `Use ${canary}` }, env);
  const outputs = [];
  for (let step = 0; step < 3; step += 1)
    outputs.push(await session.step(`echo ${canary}`, `Exit code 1\n${canary}`, env));
  expect(contextOf(outputs[2])).toContain('echo [redacted]');
  const names = readdirSync(session.box.home, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== 'aac.yaml',
  );
  for (const path of names.map((name) => join(session.box.home, name)).filter((each) => statSync(each).isFile())) {
    expect(readFileSync(path).includes(canary), path).toBe(false);
    expect(statSync(path).mode & 0o077, path).toBe(0);
  }
});
