import { expect, test } from 'vitest';
import { droid } from '../rig/agents/droid.js';
import { type MockRequest, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const COMMAND = ['droid', 'exec', '-o', 'stream-json', '--auto', 'medium', 'Fix the failing test.'];
const SETTINGS = '~/.factory/settings.json';
const TASK = 'aac run "Fix sum" --agent droid --models $SMALL,$LARGE --verify "node test.js"';
const NUDGE = /aac: You have run .*node test\.js/;
const CLIENT = `
const format = ['--input-format', 'stream-jsonrpc', '-o', 'stream-jsonrpc'];
const args = ['proxy', ...process.argv.slice(2), '--', 'droid', 'exec', ...format];
const aac = require('node:child_process').spawn('aac', args, { stdio: ['pipe', 'pipe', 'inherit'] });
const head = { jsonrpc: '2.0', factoryApiVersion: '1.0.0', type: 'request' };
const send = (id, params) => aac.stdin.write(JSON.stringify({ ...head, id, method: 'droid.' + id, params }) + '\\n');
require('node:readline').createInterface({ input: aac.stdout }).on('line', (text) => {
  const line = JSON.parse(text);
  if (line.type === 'response') console.log(line.id);
  if (line.id === 'initialize_session') send('add_user_message', { text: 'Fix the failing test.' });
  if (line.params?.notification?.type === 'agent_turn_completed') aac.stdin.end();
});
send('initialize_session', { machineId: 'box', cwd: process.cwd(), autonomyLevel: 'medium' });`;

/** With this provider, Droid does not say how much of the output was reasoning. */
const served = (requests: MockRequest[]) => ({ ...totalUsage(requests), reasoning: 0, complete: true });

test('observing counts the tokens that the provider served, for the model in the settings', async () => {
  const run = await runProxy(await testWorkspace(droid), ['--max-tokens', '1m'], COMMAND, { scenario: 'fix' });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.summary).toMatchObject({ bridge: 'droid', status: 'completed', steps: 5, models: [droid.small] });
  expect(run.summary.tokens).toEqual(served(run.requests));
});

test('a nudge reaches a model that repeats a failing command, and the run does not count as completed', async () => {
  const run = await runProxy(await testWorkspace(droid), ['--steer'], COMMAND, { scenario: 'loop' });
  expect(
    run.steps.findIndex(({ text }) => NUDGE.test(text)),
    run.stderr,
  ).toBe(4);
  expect(run.summary.status).not.toBe('completed');
  expect(run.summary.tokens).toEqual(served(run.requests));
});

test("a veto and a cap hold, beside the user's own hooks", async () => {
  const workspace = await testWorkspace(droid);
  workspace.write('aac.yaml', 'tools:\n  - { id: Execute, permitted: false }\n');
  const hooks = (name: string) => ({
    PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command: `touch ~/${name}` }] }],
  });
  workspace.write(SETTINGS, JSON.stringify({ ...JSON.parse(workspace.read(SETTINGS)), hooks: hooks('user') }));
  const command = [...COMMAND, '--settings', workspace.write('~/run.json', JSON.stringify({ hooks: hooks('run') }))];
  const usage = { input: 9900, output: 100 };
  const scenario = { replies: [{ shell: 'touch one', usage }, { shell: 'touch two', usage }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer', '--max-tokens', '15000'], command, { scenario });
  expect([run.exitCode, run.steps.length], run.stderr).toEqual([124, 2]);
  expect(run.steps[1]?.text).toContain('Execute is not permitted');
  expect(() => workspace.read('one')).toThrow();
  expect([workspace.read('~/user'), workspace.read('~/run')]).toEqual(['', '']);
  expect(run.summary.tokens).toEqual(served(run.requests));
});

test("over JSON-RPC a stuck small model hands over to the large one, and the user's settings stay", async () => {
  const workspace = await testWorkspace(droid);
  const before = workspace.read(SETTINGS);
  workspace.write('~/client.cjs', CLIENT);
  const command = 'node ~/client.cjs --steer --models $SMALL,$LARGE --summary ~/summary.json';
  const run = await workspace.run(command, { scenario: 'small-is-stuck' });
  const summary = JSON.parse(workspace.read('~/summary.json'));
  expect(run.stdout, run.stderr).toBe('initialize_session\nadd_user_message\n');
  expect(summary).toMatchObject({ status: 'completed', models: [droid.small, droid.large] });
  expect(summary.tokens).toEqual(served(run.requests));
  expect((await workspace.run(['node', 'test.js'])).stdout).toBe('PASS\n');
  expect(workspace.read(SETTINGS)).toBe(before);
});

test('aac run repairs and climbs, although no session can be resumed without a login', async () => {
  const workspace = await testWorkspace(droid);
  const before = workspace.read(SETTINGS);
  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const scenario = { small: [{ shell: 'echo // >> sum.js' }, { text: 'Fixed.' }], large: [fix, { text: 'Fixed.' }] };
  const run = await workspace.run(`${TASK} --repairs 1 -- --auto medium`, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect([...new Set(run.steps.map(({ size }) => size))]).toEqual(['small', 'large']);
  expect(workspace.read(SETTINGS)).toBe(before);
});

test("a task does not climb after a stop by the user's own hook, which exits 0", async () => {
  const workspace = await testWorkspace(droid);
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: `echo '{"continue":false}'` }] }] };
  workspace.write(SETTINGS, JSON.stringify({ ...JSON.parse(workspace.read(SETTINGS)), hooks }));
  const run = await workspace.run(`${TASK} -- --auto medium`, { scenario: { replies: [{ shell: 'ls', repeat: 9 }] } });
  expect(run.stdout + run.stderr).toContain('before the model had answered');
  expect(new Set(run.steps.map(({ size }) => size))).toEqual(new Set(['small']));
});

test('a task does not climb after a request that the provider refuses', async () => {
  const scenario = { replies: [{ shell: 'true' }, { error: { status: 400, message: 'Blocked' }, repeat: 99 }] };
  const run = await (await testWorkspace(droid)).run(`${TASK} -- --auto medium`, { scenario });
  expect(run.stderr).toMatch(/provider failed.*Blocked/);
  expect(run.steps.map(({ size }) => size)).not.toContain('large');
});

test('a task without --auto is warned, and does not climb when Droid denies an edit', async () => {
  const workspace = await testWorkspace(droid);
  const create = { name: 'Create', args: { file_path: `${workspace.project}/new.js`, content: '' } };
  const run = await workspace.run(TASK, { scenario: { replies: [{ tools: [create] }, { text: 'Done.', repeat: 9 }] } });
  expect(run.stderr).toMatch(/may be unable to edit.*--auto low[\s\S]*its permissions denied Create/);
  expect(run.steps.map(({ size }) => size)).toEqual(['small', 'small']);
});
