import { expect, test } from 'vitest';
import { copilot } from '../rig/agents/copilot.js';
import { harnessSuite, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const PLAIN = ['copilot', '-p', 'Fix the failing test.'];
const COMMAND = [...PLAIN, '--output-format', 'json', '--allow-all-tools'];

harnessSuite({ cli: copilot, command: COMMAND, pinned: (model) => [...COMMAND, '--model', model] });

const DONE = { text: 'Done.' };
const LADDER = ['--steer', '--models', 'cheap,strong@high'];
const SUBTASK = { agent_type: 'task', name: 'look', description: 'Look', prompt: 'SUBTASK', mode: 'sync' };
const imported = async (workspace) => JSON.parse((await workspace.run('aac import --json')).stdout).requests;

test('with few tools allowed, a model that the provider lacks is passed over, and no setting is saved', async () => {
  const workspace = await testWorkspace(copilot);
  const scenario = { small: [{ error: { status: 404 }, repeat: 9 }], large: [{ shell: 'touch one' }, DONE] };
  const run = await runProxy(workspace, LADDER, PLAIN, { scenario });
  expect(
    run.steps.slice(-2).map(({ model, effort }) => `${model} ${effort}`),
    run.stderr,
  ).toEqual(['strong high', 'strong high']);
  expect(run.stdout).toContain('Done.');
  expect(run.summary).toMatchObject({ steps: 2, tokens: totalUsage(run.requests) });
  expect(() => workspace.read('one')).toThrow();
  expect(() => workspace.read('~/.copilot/settings.json')).toThrow();
});

test('a vetoed call does not run, the resume command goes on, and an import counts nothing twice', async () => {
  const workspace = await testWorkspace(copilot);
  workspace.write('aac.yaml', 'tools:\n  - { id: bash, permitted: false }\n');
  const scenario = {
    byPrompt: { SUBTASK: [{ shell: 'touch one' }, DONE] },
    replies: [{ tools: [{ name: 'task', args: SUBTASK }] }, DONE],
  };
  const run = await runProxy(workspace, ['--steer', '--max-steps', '3'], COMMAND, { scenario });
  expect([run.exitCode, run.steps.length], run.stderr).toEqual([124, 3]);
  expect(run.steps[2]?.text).toContain('bash is not permitted');
  expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
  expect(() => workspace.read('one')).toThrow();
  const resumed = await workspace.run(`aac proxy --summary s.json -- ${run.summary.resume_command}`);
  expect(resumed.steps[0]?.text, resumed.stderr).toContain('Fix the failing test.');
  expect(JSON.parse(workspace.read('s.json')).tokens).toMatchObject(totalUsage(resumed.requests));
  expect(await imported(workspace)).toEqual({ added: 0, known: 4 });
});

test('a pipe gets its tokens from the log, and so does a run whose extensions are off', async () => {
  const workspace = await testWorkspace(copilot);
  const scenario = { replies: [{ shell: 'true' }, DONE] };
  const piped = await workspace.run(
    'copilot -p Fix --output-format json --allow-all-tools | aac proxy --summary s.json',
    { scenario },
  );
  const tokens = { ...totalUsage(piped.requests), complete: true };
  expect(JSON.parse(workspace.read('s.json'))).toMatchObject({ bridge: 'copilot', steps: 2, tokens });
  workspace.write('~/.copilot/settings.json', { extensions: { mode: 'disabled' } });
  const run = await runProxy(workspace, LADDER, COMMAND, { scenario });
  expect(run.stderr).toContain("did not load aac's plugin");
  expect(run.summary).toMatchObject({ status: 'completed', steps: 2, tokens: totalUsage(run.requests) });
  expect(await imported(workspace)).toEqual({ added: 0, known: 4 });
});

test('a task repairs in the same conversation and climbs for a failed check, but not for a refused request', async () => {
  const workspace = await testWorkspace(copilot);
  const task =
    'aac run "Fix sum" --agent copilot --models $SMALL,$LARGE --verify "node test.js" --repairs 1 -- --allow-all-tools';
  const refused = await workspace.run(task, {
    scenario: { small: [{ error: { status: 400, message: 'Blocked' }, repeat: 9 }] },
  });
  expect(refused.stdout + refused.stderr).toMatch(/provider failed.*Blocked/);
  expect(refused.steps.map(({ size }) => size)).not.toContain('large');

  const fix = { shell: "echo 'exports.sum = (a, b) => a + b;' > sum.js" };
  const miss = [{ shell: 'echo // >> sum.js' }, DONE];
  const run = await workspace.run(task, { scenario: { small: [...miss, ...miss], large: [fix, DONE] } });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.map(({ size }) => size)).toEqual([...Array(4).fill('small'), 'large', 'large']);
  expect(run.steps[2]?.text).toContain('echo // >> sum.js');
});
