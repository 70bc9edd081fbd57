import { expect, test } from 'vitest';
import { claude, type Reply, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const LADDER = ['--steer', '--models', 'haiku,opus'];
const PLAIN = ['claude', '-p', 'Fix the failing test.'];
const STUCK = { shell: 'node test.js', repeat: 30 };
const MISSING = { error: { status: 404, message: 'no such model' }, repeat: 99 };

const delegate = (prompt: string): Reply => ({
  tools: [{ name: 'Agent', args: { description: 'Look', prompt, run_in_background: false } }],
});
const changes = (values: unknown[]) => values.filter((value, index) => value !== values[index - 1]);

test('effort is a rung, and ends with it', async () => {
  const flags = ['--steer', '--models', 'sonnet@low,sonnet@max,opus'];
  const scenario = { large: [{ text: 'Done.' }], replies: [STUCK] };
  const run = await runProxy(await testWorkspace(claude), flags, PLAIN, { scenario });
  const rungs = run.steps.map(({ model, effort }) => `${model.split('-')[1]}@${effort}`);
  expect(changes(rungs)).toEqual(['sonnet@low', 'sonnet@max', 'opus@medium']);
  expect(run.stdout).toBe('Done.\n');
});

test('a sub-agent of the large model runs on the small one, and every request is counted', async () => {
  const scenario = {
    byPrompt: { SUBTASK: [{ shell: 'cat sum.js' }, { text: 'It subtracts.' }] },
    small: [STUCK],
    large: [delegate('SUBTASK'), { text: 'Done.' }],
  };
  const run = await runProxy(await testWorkspace(claude), LADDER, PLAIN, { scenario });
  expect(run.steps.slice(-4).map(({ size }) => size)).toEqual(['large', 'small', 'small', 'large']);
  expect(run.summary).toMatchObject({
    steps: run.steps.length,
    tokens: { ...totalUsage(run.requests), complete: true },
  });
});

test("choosing a sub-agent's model does not approve its start", async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('~/.claude/settings.json', { permissions: { defaultMode: 'manual', ask: ['Agent'] } });
  const run = await runProxy(workspace, LADDER, PLAIN, {
    scenario: { replies: [delegate('SUBTASK'), { text: 'No.' }] },
  });
  expect(run.stdout).toBe('No.\n');
  expect(run.steps.filter(({ prompt }) => prompt.includes('SUBTASK'))).toEqual([]);
});

test('a limit that a sub-agent reaches ends the whole run', async () => {
  const usage = { input: 9900, output: 100 };
  const scenario = {
    byPrompt: { SUBTASK: [1, 2, 3, 4].map((n) => ({ shell: `echo ${n}`, usage })) },
    replies: [{ ...delegate('SUBTASK'), usage }],
  };
  const run = await runProxy(await testWorkspace(claude), ['--steer', '--max-tokens', '30000'], PLAIN, { scenario });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps).toHaveLength(3);
  expect(run.summary.tokens).toMatchObject(totalUsage(run.requests));
});

test('a dollar cap holds on output, which the stream itself does not show', async () => {
  const usage = { input: 10, output: 100_000 };
  const scenario = { replies: [1, 2, 3].map((n) => ({ shell: `echo ${n}`, usage })) };
  const command = [...PLAIN, '--model', 'claude-sonnet-4-6'];
  const run = await runProxy(await testWorkspace(claude), ['--steer', '--max-cost', '2'], command, { scenario });
  expect(run.steps).toHaveLength(2);
  expect(run.summary).toMatchObject({ stop_reason: 'max_cost', cost: { basis: 'reported' } });
  expect(run.summary.cost.usd).toBeCloseTo((2 * (10 * 3 + 100_000 * 15)) / 1e6, 6);
});

test('a tool that the settings do not permit is vetoed, and the model is told', async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('aac.yaml', 'tools:\n  - id: Bash\n    permitted: false\n');
  const scenario = { replies: [{ shell: 'touch made' }, { text: 'No.' }] };
  const run = await runProxy(workspace, ['--steer'], PLAIN, { scenario });
  expect(run.steps[1]?.text).toContain('Bash is not permitted');
  expect((await workspace.run('ls made')).exitCode).not.toBe(0);
});

test('a decision before finishing sends the agent back to work, unseen in the stream', async () => {
  const workspace = await testWorkspace(claude);
  const policy = workspace.write(
    '~/policy.mjs',
    `let sent = false;
    export default { name: 'review', decide({ situation }) {
      if (situation.point !== 'final' || sent) return { action: 'CONTINUE', reason: 'go_on' };
      sent = true;
      return { action: 'NUDGE', reason: 'review', message: 'CHECK AGAIN' };
    } };`,
  );
  const command = [...PLAIN, '--output-format', 'stream-json', '--verbose'];
  const scenario = { replies: [{ text: 'Done.' }, { text: 'Checked.' }] };
  const run = await runProxy(workspace, ['--steer', '--policy', policy], command, { scenario });
  expect(run.steps.map(({ text }) => text.includes('CHECK AGAIN'))).toEqual([false, true]);
  expect(run.stdout.match(/.+/g)?.map((line) => JSON.parse(line).type)).toEqual([
    ...['system', 'assistant', 'assistant', 'result'],
  ]);
});

test('when the first model is unavailable, the next one does the work', async () => {
  const scenario = { small: [MISSING], large: [{ shell: 'true' }, { text: 'Done.' }] };
  const run = await runProxy(await testWorkspace(claude), LADDER, PLAIN, { scenario });
  expect(run).toMatchObject({ exitCode: 0, stdout: 'Done.\n', summary: { status: 'completed' } });
  expect(run.stderr).toMatch(/unavailable/);
  expect(changes(run.steps.map(({ size }) => size))).toEqual(['small', 'large']);
});

test("when no model is available, the run ends with Claude Code's own error", async () => {
  const command = [...PLAIN, '--output-format', 'stream-json', '--verbose'];
  const run = await runProxy(await testWorkspace(claude), LADDER, command, { scenario: { replies: [MISSING] } });
  const results = run.stdout.match(/.*"type":"result".*/g)?.map((line) => JSON.parse(line));
  expect(results).toMatchObject([{ is_error: true, api_error_status: 404 }]);
  expect(run).toMatchObject({ exitCode: 1, summary: { status: 'failed' } });
});

test('a model that the provider does not know is passed over', async () => {
  const flags = ['--steer', '--models', 'haiku,no-such-model,opus'];
  const scenario = { small: [STUCK], large: [{ text: 'Done.' }], side: MISSING };
  const run = await runProxy(await testWorkspace(claude), flags, PLAIN, { scenario });
  expect(changes(run.steps.map(({ size }) => size))).toEqual(['small', 'large']);
  expect(run.stderr).toContain('did not switch to no-such-model');
});

test('a conversation that the new model rejects goes back, once', async () => {
  const rejection = { error: { status: 400, message: 'cannot read this conversation' }, repeat: 99 };
  const scenario = {
    byModel: { opus: [rejection] },
    respond: ({ size, text }: { size?: string; text: string }) =>
      size === 'small' && text.includes('Continue with the task') ? { text: 'Done.' } : undefined,
    small: [STUCK],
  };
  const run = await runProxy(await testWorkspace(claude), LADDER, PLAIN, { scenario });
  expect(changes(run.steps.map(({ model }) => model.split('-')[1]))).toEqual(['haiku', 'opus', 'haiku']);
  expect(run).toMatchObject({ exitCode: 0, stdout: 'Done.\n' });
});

test('--bare calls no hooks: aac says so once, starts on the first rung and still meters', async () => {
  const run = await runProxy(await testWorkspace(claude), LADDER, [...PLAIN, '--bare'], { scenario: 'fix' });
  expect(run.stderr.match(/calls no hooks/g)).toHaveLength(1);
  expect(run.steps.map(({ size }) => size)).toEqual(Array(5).fill('small'));
  expect(run).toMatchObject({ exitCode: 0, summary: { tokens: totalUsage(run.requests) } });
});

test('a fallback model stands in without a ladder, and reviews its answer once', async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('~/.local/share/aac/aac.yaml', 'controller:\n  fallback_models: [opus]\n  review_fallback: true\n');
  const scenario = { small: [MISSING], large: [{ text: 'Done.' }, { text: 'Reviewed.' }] };
  const run = await runProxy(workspace, ['--steer'], PLAIN, { scenario, env: { ANTHROPIC_MODEL: 'haiku' } });
  expect(run).toMatchObject({ exitCode: 0, stdout: 'Reviewed.\n' });
});

test("planning starts on the top rung, and a checker's finding on the first edit reaches the model", async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('~/.local/share/aac/aac.yaml', 'checkers:\n  - files: "*.js"\n    command: node --check {files}\n');
  const write = { tools: [{ name: 'Write', args: { file_path: `${workspace.project}/new.js`, content: 'let let' } }] };
  const scenario = { replies: [{ shell: 'ls' }, write, { shell: 'true' }, { text: 'Done.' }] };
  const command = [...PLAIN, '--permission-mode', 'acceptEdits'];
  const run = await runProxy(workspace, [...LADDER, '--strategy', 'plan_first'], command, { scenario });
  expect(changes(run.steps.map(({ size }) => size))).toEqual(['large', 'small']);
  expect(run.steps.map(({ text }) => text.includes('SyntaxError'))).toEqual([false, false, true, true]);
});

test('inside nested runs, a delegation that would go too deep is refused', async () => {
  const workspace = await testWorkspace(claude);
  const nested = Array(2).fill(['aac', 'proxy', '--', 'sh', '-c', '"$@"', 'sh']).flat();
  const scenario = {
    byPrompt: { SUBTASK: [delegate('DEEPER')] },
    replies: [delegate('SUBTASK'), { text: 'No.', repeat: 2 }],
  };
  const run = await workspace.run([...nested, 'aac', 'proxy', '--steer', '--', ...PLAIN], { scenario });
  expect(run.steps.some(({ text }) => text.includes('Delegation stops at depth 3'))).toBe(true);
  expect(run.steps.filter(({ prompt }) => prompt.includes('DEEPER'))).toEqual([]);
});
