import { expect, test } from 'vitest';
import { opencode as bridge } from '../../bridges/opencode/index.js';
import { harnessSuite, opencode, readScenario, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const PROMPT = 'Fix the failing test.';
const SETTINGS = '~/.config/opencode/opencode.json';
const LADDER = ['--steer', '--models', 'mock/cheap,mock/strong'];
const command = ['opencode', 'run', '--format', 'json', PROMPT];
const titled = [...command, '--title', 'Fix'];
const settingsWith = (more) => ({ OPENCODE_CONFIG_CONTENT: JSON.stringify(more) });
const sizes = (run) => run.steps.map(({ size }) => size);

harnessSuite({ cli: opencode, command, pinned: (model) => [...command, '-m', model], countsSideCalls: false });

test('meters plain text output, sub-agents included, and leaves the output and the settings alone', async () => {
  const workspace = await testWorkspace(opencode);
  const task = { name: 'task', args: { description: 'Look', prompt: 'Read the source', subagent_type: 'general' } };
  const scenario = {
    byPrompt: { 'Read the source': [{ shell: 'cat sum.js' }, { text: 'It subtracts.' }] },
    replies: [{ tools: [task] }, { text: 'Found it.' }],
  };
  const settings = { $schema: 'https://opencode.ai/config.json', ...JSON.parse(workspace.read(SETTINGS)) };
  workspace.write(SETTINGS, settings);
  const before = workspace.read(SETTINGS);
  const run = await runProxy(workspace, ['--steer'], ['opencode', 'run', '--title', 'Look', PROMPT], { scenario });
  expect(run.stdout, run.stderr).toBe('Found it.\n');
  expect(run.requests).toHaveLength(4);
  expect(run.summary).toMatchObject({ steps: 4, tool_calls: 2, cost: { basis: 'reported' } });
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
  expect(workspace.read(SETTINGS)).toBe(before);
});

test("keeps the user's own plugin and permissions from OPENCODE_CONFIG_CONTENT", async () => {
  const workspace = await testWorkspace(opencode);
  const plugin = workspace.write(
    '~/mine.mjs',
    "export default async () => ({ 'shell.env': async (_, output) => { output.env.MINE = 'loaded'; } });",
  );
  const content = `{ // mine\n"plugin": ["file://${plugin}"], "permission": { "bash": { "touch *": "ask" } }, }`;
  const scenario = { replies: [{ shell: 'echo "plugin $MINE"' }, { shell: 'touch made.txt' }] };
  const run = await runProxy(workspace, ['--steer'], titled, { scenario, env: { OPENCODE_CONFIG_CONTENT: content } });
  expect(run.steps[1]?.text, run.stderr).toContain('plugin loaded');
  expect(run.steps).toHaveLength(2);
  expect(() => workspace.read('made.txt')).toThrow();
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test('starts on the first rung, and escalates by effort without leaving the chosen agent', async () => {
  const workspace = await testWorkspace(opencode);
  const variants = { low: { reasoningEffort: 'low' }, high: { reasoningEffort: 'high' } };
  const env = settingsWith({
    model: 'mock/strong',
    provider: { mock: { models: { cheap: { variants } } } },
    agent: { careful: { mode: 'primary', permission: { edit: 'deny' } } },
  });
  const scenario = { respond: ({ effort }) => (effort === 'high' ? { text: 'Done.' } : { shell: 'node test.js' }) };
  const ladder = ['--steer', '--models', 'cheap@low,cheap@high'];
  const run = await runProxy(workspace, ladder, [...titled, '--agent', 'careful'], { scenario, env });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(new Set(sizes(run))).toEqual(new Set(['small']));
  expect([run.steps[0]?.effort, run.steps.at(-1)?.effort]).toEqual(['low', 'high']);
  expect(run.steps.at(-1)?.tools).toEqual(run.steps[0]?.tools);
  expect(run.steps.at(-1)?.tools).not.toContain('edit');
});

test('a vetoed call does not run, and the model is told why', async () => {
  const workspace = await testWorkspace(opencode);
  workspace.write('aac.yaml', 'tools:\n  - { id: bash, permitted: false }\n');
  const scenario = { replies: [{ shell: 'touch made.txt' }, { text: 'Understood.' }] };
  const run = await runProxy(workspace, ['--steer'], titled, { scenario });
  expect(run.steps[1]?.text, run.stderr).toContain('bash is not permitted');
  expect(() => workspace.read('made.txt')).toThrow();
});

test('a message on the final answer resumes the conversation', async () => {
  const workspace = await testWorkspace(opencode);
  const source = `export default { name: 'review', decide: ({ situation: { point, steps } }) =>
    point === 'final' && steps === 1 ? { action: 'NUDGE', message: 'Check it.' } : { action: 'CONTINUE' } };`;
  const policy = ['--policy', workspace.write('~/policy.mjs', source)];
  const scenario = { replies: [{ text: 'First answer.' }, { text: 'Checked.' }] };
  const run = await runProxy(workspace, ['--steer', ...policy], titled, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps).toHaveLength(2);
  expect(run.steps[1]?.text).toMatch(/First answer\.[\s\S]*Check it\./);
  expect(run.summary.tokens).toEqual({ ...totalUsage(run.requests), complete: true });
});

test('falls back past a model that OpenCode lacks and one that the provider lacks', async () => {
  const missing = { error: { status: 404, message: 'The model cheap does not exist' } };
  const scenario = { small: [{ ...missing, repeat: 9 }], large: readScenario('fix').replies };
  const ladder = ['--steer', '--models', 'mock/absent,mock/cheap,mock/strong'];
  const run = await runProxy(await testWorkspace(opencode), ladder, titled, { scenario });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(sizes(run)).toEqual(['small', ...Array(5).fill('large')]);
  expect(run.stderr).toContain('no model mock/absent');
});

test('switches back, once, when the new model rejects the conversation', async () => {
  let wasRejected = false;
  const respond = ({ size }) => {
    wasRejected ||= size === 'large';
    if (size === 'large') return { error: { status: 400, message: 'Invalid signature in history' } };
    return wasRejected ? { text: 'Done.' } : { shell: 'node test.js' };
  };
  const run = await runProxy(await testWorkspace(opencode), LADDER, titled, { scenario: { respond } });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(sizes(run).slice(-3)).toEqual(['small', 'large', 'small']);
});

test('a task can be resumed on another model, in the folder where aac runs', async () => {
  const workspace = await testWorkspace(opencode);
  const task = (more) => bridge.taskCommand({ prompt: '--fix it', args: [], ...more });
  const scenario = { small: [{ shell: 'cat sum.js' }, { text: 'Stuck.' }], large: [{ text: 'Done.' }] };
  const first = await runProxy(workspace, ['--steer'], task({}), { scenario, env: { PWD: workspace.home } });
  const { conversation } = first.summary;
  const second = await runProxy(workspace, ['--steer'], task({ conversation, model: 'mock/strong' }));
  expect(first.summary.tokens, first.stderr).toEqual({ ...totalUsage(first.requests), complete: true });
  expect(sizes(second)).toEqual(['large']);
  expect(second.steps[0]?.text).toMatch(/--fix it[\s\S]*a - b[\s\S]*Stuck\./);
  expect(second.summary.tokens).toEqual({ ...totalUsage(second.requests), complete: true });
});
