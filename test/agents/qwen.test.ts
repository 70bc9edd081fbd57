import { expect, test } from 'vitest';
import { qwen as bridge } from '../../bridges/qwen/index.js';
import { type MockRequest, qwen, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const ARGS = ['--approval-mode', 'yolo'];
const COMMAND = ['qwen', ...ARGS, '-o', 'stream-json', 'Fix the failing test.'];
const NUDGE = /aac: You have run .*node test\.js/;

/** Qwen Code does not say how much of the output was reasoning. */
const served = (requests: MockRequest[]) => ({ ...totalUsage(requests), reasoning: 0 });

test('counts a steered task and its resumption as the provider served them, and keeps other hooks', async () => {
  const workspace = await testWorkspace(qwen);
  const hooks = { PostToolBatch: [{ hooks: [{ type: 'command', command: 'echo ran >> ~/hooked' }] }] };
  const env = {
    QWEN_CODE_SYSTEM_DEFAULTS_PATH: workspace.write('~/defaults.json', `// IT\n${JSON.stringify({ hooks })}`),
  };
  const task = (conversation?: string) =>
    bridge.taskCommand?.({ prompt: '-1 is wrong', model: qwen.large, conversation, args: ARGS }) ?? [];
  const delegate = { name: 'agent', args: { description: 'Look', prompt: 'Look around', run_in_background: false } };
  const scenario = {
    byPrompt: { 'Look around': [{ shell: 'ls' }, { text: 'Two files.' }] },
    replies: [{ text: 'First a test.', shell: ['node test.js', 'ls'] }, { tools: [delegate] }, { text: 'Done.' }],
  };
  const run = await runProxy(workspace, ['--steer'], task(), { scenario, env });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps[0]).toMatchObject({ size: 'large', prompt: expect.stringContaining('-1 is wrong') });
  expect(run.summary).toMatchObject({ bridge: 'qwen', tool_calls: 4, tokens: served(run.requests) });
  expect(workspace.read('~/hooked')).toContain('ran');

  const resumed = await runProxy(workspace, [], task(run.summary.conversation ?? undefined), { scenario: {} });
  expect(resumed.steps[0]?.text).toContain('First a test.');
  expect(resumed.summary.tokens).toMatchObject({ ...served(resumed.requests), complete: true });
});

test('a nudge reaches a model that repeats itself, before Qwen Code ends the loop itself', async () => {
  const run = await runProxy(await testWorkspace(qwen), ['--steer'], COMMAND, { scenario: 'loop' });
  expect(run.steps.findIndex(({ text }) => NUDGE.test(text))).toBe(3);
  expect(run.summary.decisions.applied).toBeGreaterThan(0);
  expect(run.stdout).toContain('Loop detection halted the run');
  expect(run.summary).toMatchObject({ status: 'failed', tokens: { complete: false } });
});

test('a token cap stops the run before one more request', async () => {
  const usage = { input: 9900, output: 100 };
  const scenario = { replies: ['ls', 'pwd', 'id', 'date'].map((shell) => ({ shell, usage })) };
  const run = await runProxy(await testWorkspace(qwen), ['--steer', '--max-tokens', '20000'], COMMAND, { scenario });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps).toHaveLength(2);
  expect(run.summary).toMatchObject({ stop_reason: 'max_tokens', tokens: served(run.requests) });
});

test('says so, and lets the agent finish, when hooks are off', async () => {
  const scenario = { replies: [{ shell: 'ls' }, { text: 'Done.' }] };
  const run = await runProxy(await testWorkspace(qwen), ['--steer'], [...COMMAND, '--safe-mode'], { scenario });
  expect(run).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('gets no nudges') });
  expect(run.summary.tokens).toMatchObject(served(run.requests));
});

test('aac run climbs to the model that passes the check', async () => {
  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const scenario = { small: [{ shell: 'echo // >> sum.js' }, { text: 'Fixed.' }], large: [fix, { text: 'Fixed.' }] };
  const task = 'aac run "Fix sum" --agent qwen --models $SMALL,$LARGE --verify "node test.js" --repairs 0';
  const run = await (await testWorkspace(qwen)).run(`${task} -- ${ARGS.join(' ')}`, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect([...new Set(run.steps.map(({ size }) => size))]).toEqual(['small', 'large']);
});
