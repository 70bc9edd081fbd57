import { expect, test } from 'vitest';
import { kilo } from '../rig/agents/kilo.js';
import { runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const COMMAND = ['kilo', 'run', '--format', 'json', 'Fix the failing test.'];
const SETTINGS = '~/.config/kilo/kilo.json';

test('observing counts the tokens that the provider served, for the model in the settings', async () => {
  const run = await runProxy(await testWorkspace(kilo), [], COMMAND, { scenario: 'fix' });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.summary).toMatchObject({ bridge: 'kilo', status: 'completed', tool_calls: 4, models: [kilo.small] });
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test('a stuck small model is nudged, and the conversation is resumed on the large one', async () => {
  const workspace = await testWorkspace(kilo);
  const before = workspace.read(SETTINGS);
  const ladder = ['--steer', '--models', `${kilo.small},${kilo.large}`];
  const run = await runProxy(workspace, ladder, COMMAND, { scenario: 'small-is-stuck' });
  const takeover = run.steps.findIndex(({ size }) => size === 'large');
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps[takeover - 1]?.text).toMatch(/aac: You have run .*node test\.js/);
  expect(run.steps.slice(takeover).map(({ size }) => size)).toEqual(['large', 'large', 'large']);
  expect(run.steps[takeover]?.text).toMatch(/Fix the failing test[\s\S]*AssertionError/);
  expect(run.summary).toMatchObject({ status: 'completed', models: [kilo.small, kilo.large] });
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  expect((await workspace.run(['node', 'test.js'])).stdout).toBe('PASS\n');
  expect(workspace.read(SETTINGS)).toBe(before);
});

test('a vetoed call does not run, a cap stops the run, and its resume command goes on', async () => {
  const workspace = await testWorkspace(kilo);
  workspace.write('aac.yaml', 'tools:\n  - { id: bash, permitted: false }\n');
  const usage = { input: 9900, output: 100 };
  const scenario = { replies: [{ shell: 'touch one', usage }, { shell: 'touch two', usage }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer', '--max-tokens', '15000'], COMMAND, { scenario });
  expect([run.exitCode, run.steps.length], run.stderr).toEqual([124, 2]);
  expect(() => workspace.read('one')).toThrow();
  const resumed = await workspace.run(run.summary.resume_command ?? 'false');
  expect(resumed.steps[0]?.text, resumed.stderr).toContain('bash is not permitted');
});

test('aac run climbs to the model that passes the check', async () => {
  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const scenario = { small: [{ shell: 'echo // >> sum.js' }, { text: 'Fixed.' }], large: [fix, { text: 'Fixed.' }] };
  const task = 'aac run "Fix sum" --agent kilo --models $SMALL,$LARGE --verify "node test.js" --repairs 0';
  const run = await (await testWorkspace(kilo)).run(task, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.map(({ size }) => size)).toEqual(['small', 'small', 'large', 'large']);
});
