import { expect, test } from 'vitest';
import { cline } from '../rig/agents/cline.js';
import { runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const COMMAND = ['cline', '--json', 'Fix the failing test.'];
const SETTINGS = '~/.cline/data/settings/providers.json';
const TASK = 'aac run "Fix sum" --agent cline --models $SMALL,$LARGE --verify "node test.js"';
const plugin = (hooks: string) =>
  `export default { name: 'own', manifest: { capabilities: ['hooks'] }, hooks: ${hooks} };`;

test('observing counts the tokens that the provider served, for the model in the settings', async () => {
  const run = await runProxy(await testWorkspace(cline), [], COMMAND, { scenario: 'fix' });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.summary).toMatchObject({ bridge: 'cline', status: 'completed', models: [cline.small] });
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test('a nudge reaches a model that repeats itself and stays, and the run that Cline gives up has failed', async () => {
  const run = await runProxy(await testWorkspace(cline), ['--steer'], COMMAND, { scenario: 'loop' });
  const nudged = run.steps.map(({ text }) => /aac: You have run .*node test\.js/.test(text));
  expect(nudged, run.stderr).toEqual([false, false, false, true, true]);
  expect(run.summary).toMatchObject({ exit_code: 0, status: 'failed' });
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test('a vetoed call does not run, and a cap stops the run before one more request', async () => {
  const workspace = await testWorkspace(cline);
  workspace.write('aac.yaml', 'tools:\n  - { id: run_commands, permitted: false }\n');
  const usage = { input: 9900, output: 100 };
  const scenario = { replies: [{ shell: 'touch one', usage }, { shell: 'touch two', usage }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer', '--max-tokens', '15000'], COMMAND, { scenario });
  expect([run.exitCode, run.steps.length], run.stderr).toEqual([124, 2]);
  expect(run.steps[1]?.text).toContain('run_commands is not permitted');
  expect(() => workspace.read('one')).toThrow();
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test("aac run repeats the goal in a repair, climbs, and leaves the user's model as it was", async () => {
  const workspace = await testWorkspace(cline);
  const before = workspace.read(SETTINGS);
  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const scenario = { small: [{ shell: 'echo // >> sum.js' }, { text: 'Fixed.' }], large: [fix, { text: 'Fixed.' }] };
  const run = await workspace.run(`${TASK} --repairs 1`, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.at(-1)?.size).toBe('large');
  expect(run.steps[2]).toMatchObject({
    size: 'small',
    text: expect.stringMatching(/Fix sum[\s\S]*aac checked your work/),
  });
  expect(workspace.read(SETTINGS)).toBe(before);
});

test("a task does not climb after an abort by the user's own plugin, which exits 0", async () => {
  const workspace = await testWorkspace(cline);
  workspace.write(
    '~/.cline/plugins/own.js',
    plugin('{ beforeModel: ({ snapshot }) => ({ stop: snapshot.iteration > 1 }) }'),
  );
  const run = await workspace.run(TASK, { scenario: { replies: [{ shell: 'ls', repeat: 9 }] } });
  expect(run.stdout + run.stderr).toContain('aborted');
  expect(new Set(run.steps.map(({ size }) => size))).toEqual(new Set(['small']));
});

test('a task does not climb after a request that the provider refuses', async () => {
  const scenario = { replies: [{ shell: 'true' }, { error: { status: 400, message: 'Blocked' }, repeat: 99 }] };
  const run = await (await testWorkspace(cline)).run(TASK, { scenario });
  expect(run.stderr).toMatch(/provider failed.*Blocked/);
  expect(run.steps.map(({ size }) => size)).not.toContain('large');
});
