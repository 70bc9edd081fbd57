import { describe, expect, test } from 'vitest';
import { taskCommand } from '../../bridges/codex/invocation.js';
import { codex, harnessSuite, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const TASK = 'Fix the failing test.';
const JSON_EXEC = ['codex', 'exec', '--json', TASK];
const LADDER = ['--steer', '--models', `${codex.small},${codex.large}`];
const SPAWN = { name: 'spawn_agent', namespace: 'collaboration', direct: true };
const sizes = (run) => run.steps.map(({ size }) => size);
const planHeaders = (percent) => ({
  'x-codex-primary-used-percent': String(percent),
  'x-codex-primary-window-minutes': '300',
  'x-codex-primary-reset-at': '4102444800',
});

describe('codex exec --json', () => {
  harnessSuite({ cli: codex, command: JSON_EXEC, pinned: (model) => ['codex', 'exec', '--json', '-m', model, TASK] });
});

test('plain exec is metered and escalated, and prints only its answer', async () => {
  const workspace = await testWorkspace(codex);
  const settings = workspace.read('~/.codex/config.toml');
  const command = ['codex', 'exec', '-s', 'workspace-write', TASK];
  const run = await runProxy(workspace, LADDER, command, { scenario: 'small-is-stuck' });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.stdout).toBe('Fixed: sum() now adds.\n');
  expect(sizes(run).slice(-4)).toEqual(['small', 'large', 'large', 'large']);
  expect(run.summary).toMatchObject({ status: 'completed', tokens: { ...totalUsage(run.requests), complete: true } });
  expect(workspace.read('~/.codex/config.toml')).toBe(settings);
});

test('a prompt on stdin reaches the model, and an effort is a rung', async () => {
  const flags = ['--steer', '--models', `${codex.small}@low,${codex.small}@high`];
  const respond = ({ effort }) => (effort === 'low' ? { shell: 'node test.js' } : { text: 'Done.' });
  const options = { scenario: { respond }, input: 'A task on stdin' };
  const run = await runProxy(await testWorkspace(codex), flags, ['codex', 'exec', '--json'], options);
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps[0]).toMatchObject({ effort: 'low', text: expect.stringContaining('A task on stdin') });
  expect(run.steps.at(-1)).toMatchObject({ size: 'small', effort: 'high' });
});

test('a model that calls tools directly is offered no tool of aac, only those that come with any MCP server', async () => {
  const workspace = await testWorkspace(codex);
  const command = ['codex', 'exec', '--json', '-m', 'gpt-5.5', TASK];
  const scenario = { replies: [{ shell: 'true' }, { text: 'Done.' }] };
  const bare = await workspace.run(command, { scenario });
  const run = await runProxy(workspace, ['--steer'], command, { scenario });
  expect(run.steps[0].tools.filter((name) => !name.includes('_mcp_resource'))).toEqual(bare.steps[0].tools);
});

test("the user's trusted hooks and options keep working, and untrusted hooks stay off", async () => {
  const workspace = await testWorkspace(codex);
  const touching = (name) => ({ hooks: [{ type: 'command', command: `touch ${workspace.home}/${name}` }] });
  workspace.write('~/.codex/hooks.json', { hooks: { PreToolUse: [touching('trusted'), touching('untrusted')] } });
  const lister = workspace.start(['codex', 'app-server']);
  lister.child.stdin.write('{"id":1,"method":"initialize","params":{"clientInfo":{"name":"t","version":"1"}}}\n');
  lister.child.stdin.write('{"id":2,"method":"hooks/list","params":{}}\n');
  await expect.poll(() => lister.soFar().stdout, { timeout: 60_000 }).toMatch(/currentHash.*\n/);
  lister.child.stdin.end();
  const [, key, hash] = /"key":"(.*?)".*?"currentHash":"(.*?)"/.exec((await lister.result).stdout) ?? [];
  const settings = `${workspace.read('~/.codex/config.toml')}[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`;
  workspace.write('~/.codex/config.toml', settings);

  const command = ['codex', '-c', 'model_reasoning_effort="high"', 'exec', '--json', TASK];
  const run = await runProxy(workspace, ['--steer'], command, { scenario: 'fix' });
  expect(run.steps.map(({ effort }) => effort)).toEqual(Array(5).fill('high'));
  expect((await workspace.run('cd; ls -d *trusted')).stdout).toBe('trusted\n');
  expect(workspace.read('~/.codex/config.toml')).toBe(settings);
});

test('a resumed thread counts once, observed or steered', async () => {
  const workspace = await testWorkspace(codex);
  const scenario = { replies: [{ text: 'Done.', repeat: 4 }] };
  const first = await runProxy(workspace, [], JSON_EXEC, { scenario });
  const thread = first.summary.conversation ?? '';
  for (const flags of [[], ['--steer'], []]) {
    const command = ['codex', 'exec', '-c', 'model_reasoning_effort=high', 'resume', '--json', thread, 'More.'];
    const run = await runProxy(workspace, flags, command);
    expect(run.steps).toMatchObject([{ effort: 'high' }]);
    expect(run.summary).toMatchObject({ conversation: thread, tokens: totalUsage(run.requests) });
  }
});

test("a sub-agent's tokens are counted when steering, and known to be missing when observing", async () => {
  const args = { task_name: 'check', message: 'Check.', model: codex.large, fork_turns: 'none' };
  const wait = { ...SPAWN, name: 'wait_agent', args: {} };
  const scenario = { large: [{ text: 'Checked.' }], small: [{ tools: [{ ...SPAWN, args }] }, { tools: [wait] }] };
  const workspace = await testWorkspace(codex);
  const steered = await runProxy(workspace, ['--steer'], JSON_EXEC, { scenario });
  expect(sizes(steered)).toContain('large');
  expect(steered.summary.tokens).toMatchObject({ ...totalUsage(steered.requests), complete: true });
  expect((await runProxy(workspace, [], JSON_EXEC, { scenario })).summary.tokens.complete).toBe(false);
});

test('a tool that is not permitted does not run, and the model is told why', async () => {
  const workspace = await testWorkspace(codex);
  workspace.write('aac.yaml', 'tools:\n  - id: shell\n    permitted: false\n');
  const scenario = { replies: [{ shell: 'touch ran' }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer'], JSON_EXEC, { scenario });
  expect(run.steps[1].text).toContain('not permitted');
  expect((await workspace.run('test -e ran')).exitCode).toBe(1);
  expect(run.summary.decisions.applied).toBe(1);
});

test('the next rung takes over from a model that is unavailable', async () => {
  const gone = { error: { status: 404, code: 'model_not_found', message: 'The model does not exist' } };
  const scenario = { small: [{ ...gone, repeat: 20 }], large: [{ text: 'Done.' }] };
  const run = await runProxy(await testWorkspace(codex), LADDER, ['codex', 'exec', TASK], { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.at(-1)).toMatchObject({ size: 'large', text: expect.stringContaining(TASK) });
  expect(run.stdout).toBe('Done.\n');
});

test('a conversation that the large model rejects goes back to the small one, once', async () => {
  const rejection = { error: { status: 400, code: 'invalid_encrypted_content', message: 'Not verified.' } };
  const scenario = {
    small: [{ shell: 'node test.js', repeat: 5 }, { text: 'Done.' }],
    large: [{ ...rejection, repeat: 9 }],
  };
  const run = await runProxy(await testWorkspace(codex), LADDER, JSON_EXEC, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(sizes(run).filter((size) => size === 'large')).toHaveLength(1);
  expect(sizes(run).at(-1)).toBe('small');
});

test("--max-quota stops before the next request once the plan's usage has passed it", async () => {
  const replies = [50, 85, 90].map((percent) => ({ shell: `echo ${percent}`, headers: planHeaders(percent) }));
  const flags = ['--steer', '--max-quota', '80%'];
  const run = await runProxy(await testWorkspace(codex), flags, JSON_EXEC, { scenario: { replies } });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps).toHaveLength(2);
});

test('an exhausted plan stops the run with its reset time, and nothing is tried again', async () => {
  const error = { status: 429, fields: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: 4102444800 } };
  const scenario = { replies: [{ error, headers: planHeaders(100) }] };
  const run = await runProxy(await testWorkspace(codex), LADDER, JSON_EXEC, { scenario });
  expect(run.steps).toHaveLength(1);
  expect(run.summary.stop_reason).toBe('quota');
  expect(JSON.stringify(run.summary)).toContain('4102444800000');
});

test('with hooks turned off, aac says so and the agent finishes', async () => {
  const command = ['codex', 'exec', '--json', '--disable', 'hooks', TASK];
  const run = await runProxy(await testWorkspace(codex), ['--steer'], command, { scenario: 'fix' });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.stderr).toContain('only observes');
  expect(run.summary.tokens).toMatchObject(totalUsage(run.requests));
});

test('an ephemeral thread is nudged and stopped, but keeps its model', async () => {
  const command = ['codex', 'exec', '--json', '--ephemeral', TASK];
  const run = await runProxy(await testWorkspace(codex), LADDER, command, { scenario: 'small-is-stuck' });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(new Set(sizes(run))).toEqual(new Set(['small']));
  expect(run.steps.at(-1)?.text).toContain('same result');
  expect(run.summary.tokens).toMatchObject(totalUsage(run.requests));
});

test('a nudge before finishing gets one more request, and only the last answer is printed', async () => {
  const workspace = await testWorkspace(codex);
  const policy = workspace.write(
    '~/policy.mjs',
    `const isFirstAnswer = ({ point, steps }) => point === 'final' && steps === 1;
     const review = { action: 'NUDGE', reason: 'review', message: 'Check it once.' };
     const goOn = { action: 'FALLBACK_TO_HARNESS', reason: 'no_opinion' };
     export default { name: 'review', decide: ({ situation }) => (isFirstAnswer(situation) ? review : goOn) };`,
  );
  const scenario = { replies: [{ text: 'Draft.' }, { text: 'Checked.' }] };
  const run = await runProxy(workspace, ['--steer', '--policy', policy], ['codex', 'exec', TASK], { scenario });
  expect(run.steps[1].text).toContain('Check it once.');
  expect(run.stdout).toBe('Checked.\n');
  expect(run.summary.decisions.applied).toBe(1);
});

test("a task's command starts a thread on its rung and goes on with it", async () => {
  const workspace = await testWorkspace(codex);
  const task = { prompt: '- a list', model: `${codex.large}@high`, args: ['-s', 'read-only'] };
  const first = await runProxy(workspace, ['--steer'], taskCommand(task), { scenario: { replies: [] } });
  const repair = { ...task, prompt: 'Repair.', conversation: first.summary.conversation ?? '' };
  const second = await runProxy(workspace, ['--steer'], taskCommand(repair));
  expect(second.steps).toMatchObject([{ size: 'large', effort: 'high', text: expect.stringContaining('- a list') }]);
  expect(second.summary.tokens).toMatchObject({ ...totalUsage(second.requests), complete: true });
});
