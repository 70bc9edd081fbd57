import { expect, test } from 'vitest';
import { pi } from '../rig/agents/pi.js';
import { harnessSuite, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const COMMAND = ['pi', '--mode', 'json', 'Fix the failing test.'];
const SETTINGS = '~/.pi/agent/settings.json';
const DONE = { text: 'Done.' };

harnessSuite({ cli: pi, command: COMMAND, pinned: (model) => [...COMMAND, '--model', model] });

test('a model that pi or its provider lacks is passed over, and the settings stay as they were', async () => {
  const workspace = await testWorkspace(pi);
  const before = workspace.read(SETTINGS);
  const scenario = { small: [{ error: { status: 404 } }], large: [DONE] };
  const ladder = ['--steer', '--models', `mock/none,${pi.small},strong@high`];
  const run = await runProxy(workspace, ladder, ['pi', '-p', 'Fix it.'], { scenario });
  expect([run.exitCode, run.stdout], run.stderr).toEqual([0, 'Done.\n']);
  expect(run.steps.map(({ model, effort }) => `${model} ${effort}`)).toEqual(['cheap medium', 'strong high']);
  expect(run.summary).toMatchObject({ status: 'completed' });
  expect(run.stderr).toContain('pi has no model "mock/none"');
  expect(workspace.read(SETTINGS)).toBe(before);
});

test('a vetoed call does not run, the resume command goes on, and an import counts nothing twice', async () => {
  const workspace = await testWorkspace(pi);
  workspace.write('aac.yaml', 'tools:\n  - { id: bash, permitted: false }\n');
  const scenario = { replies: [{ shell: 'touch one' }, DONE] };
  const run = await runProxy(workspace, ['--steer', '--max-steps', '1'], COMMAND, { scenario });
  expect([run.exitCode, run.steps.length], run.stderr).toEqual([124, 1]);
  expect(() => workspace.read('one')).toThrow();
  const resumed = await workspace.run(run.summary.resume_command ?? 'false');
  expect(resumed.steps[0]?.text, resumed.stderr).toContain('bash is not permitted');
  expect(JSON.parse((await workspace.run('aac import --json')).stdout).requests).toEqual({ added: 1, known: 1 });
});

test('a refused request fails the run though pi exits 0, and a task does not climb for it', async () => {
  const workspace = await testWorkspace(pi);
  const scenario = { small: [{ shell: 'true' }, { error: { status: 400, message: 'Blocked' }, repeat: 9 }] };
  const run = await runProxy(workspace, [], COMMAND, { scenario });
  expect(run.summary).toMatchObject({ status: 'failed', exit_code: 0, tokens: totalUsage(run.requests) });
  const task = await workspace.run('aac run "Fix sum" --agent pi --models $SMALL,$LARGE --verify "node test.js"', {
    scenario,
  });
  expect(task.stdout + task.stderr).toMatch(/provider failed.*Blocked/);
  expect(task.steps.map(({ size }) => size)).not.toContain('large');
});

test('aac run repairs in the same conversation, and climbs to the model that passes the check', async () => {
  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const miss = [{ shell: 'echo // >> sum.js' }, DONE];
  const task = 'aac run "Fix sum" --agent pi --models $SMALL,$LARGE --verify "node test.js" --repairs 1';
  const run = await (await testWorkspace(pi)).run(task, {
    scenario: { small: [...miss, ...miss], large: [fix, DONE] },
  });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.map(({ size }) => size)).toEqual([...Array(4).fill('small'), 'large', 'large']);
  expect(run.steps[2]?.text).toContain('echo // >> sum.js');
});
