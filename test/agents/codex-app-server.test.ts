import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { codex, type Result, readScenario, testWorkspace, totalUsage } from '../rig/index.js';

const CLIENT = resolve('test/bridges/codex/app-client.mjs');
const SERVER = ['codex', 'app-server'];
const LADDER = ['--steer', '--models', `${codex.small},${codex.large}`];
const sizes = (run) => run.steps.map(({ size }) => size);
const outline = (run) => run.steps.map(({ model, effort, tools }) => ({ model, effort, tools }));
const parse = (stdout) => stdout.trim().split('\n').map(JSON.parse);

async function serve(flags, scenario, { prompts = 'Fix the failing test.', policy = '' } = {}) {
  const workspace = await testWorkspace(codex);
  const extra = policy ? ['--policy', workspace.write('~/policy.mjs', policy)] : [];
  const proxy = ['aac', 'proxy', '--summary', `${workspace.home}/summary.json`, ...flags, ...extra, '--'];
  const run = await workspace.run(['node', CLIENT, ...proxy, ...SERVER], { scenario, env: { PROMPTS: prompts } });
  return { ...run, workspace, lines: parse(run.stdout), summary: JSON.parse(workspace.read('~/summary.json')) };
}

let bareRun: Promise<Result> | undefined;
function withoutAac() {
  bareRun ??= testWorkspace(codex).then((workspace) => workspace.run(['node', CLIENT, ...SERVER], { scenario: 'fix' }));
  return bareRun;
}

/** The client saw answers to its own requests only, and one turn under the ID that it was given. */
function expectOneTurn({ lines }, status = 'completed') {
  const of = (name) => lines.filter(({ method }) => method === name);
  const { id } = lines.find((line) => line.id === 3).result.turn;
  expect(lines.flatMap((line) => (typeof line.id === 'number' || line.id?.startsWith('aac') ? [line.id] : []))).toEqual(
    [1, 2, 3],
  );
  expect(of('turn/started')).toHaveLength(1);
  expect(of('turn/completed')).toMatchObject([{ params: { turn: { id, status } } }]);
  expect(new Set(lines.flatMap(({ params }) => params?.turnId ?? []))).toEqual(new Set([id]));
  expect(of('item/completed').filter(({ params }) => params.item.type === 'userMessage')).toHaveLength(1);
  expect([...of('hook/started'), ...of('error'), ...of('warning')]).toEqual([]);
}

test('observing counts the tokens that the provider served', async () => {
  const run = await serve([], 'fix');
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.summary).toMatchObject({ bridge: 'codex', steps: 5, tool_calls: 4, tokens: totalUsage(run.requests) });
});

test('a stuck small model is nudged, and the large one takes over in what the client sees as one turn', async () => {
  const run = await serve(LADDER, 'small-is-stuck');
  const takeover = sizes(run).indexOf('large');
  expect(run.exitCode, run.stderr).toBe(0);
  expect(takeover).toBeLessThan(10);
  expect(run.steps[takeover - 1].text).toContain('same result');
  expect(sizes(run).slice(takeover)).toEqual(['large', 'large', 'large']);
  expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
  expectOneTurn(run);
  expect((await run.workspace.run('node test.js')).stdout).toBe('PASS\n');
});

test('a switch that Codex allows in mid-turn needs no new turn, and lasts into the next', async () => {
  const { small, large } = readScenario('small-is-stuck');
  const flags = ['--steer', '--models', `gpt-6.1-terra,${codex.large}@high`];
  const run = await serve(
    flags,
    { large: [...large, { text: 'Nothing more.' }], replies: small },
    { prompts: 'Fix it.|Again.' },
  );
  const onLarge = run.steps.slice(sizes(run).indexOf('large'));
  expect(run.steps[0].model).toBe('gpt-6.1-terra');
  expect(onLarge).toMatchObject(Array(4).fill({ size: 'large', effort: 'high' }));
  expect(onLarge[0].text).not.toContain('Continue the task');
  expect(run.summary.decisions.applied).toBe(3);
});

test('after a restart the client can still interrupt its turn by the ID that it knows', async () => {
  const run = await serve(LADDER, { ...readScenario('small-is-stuck'), large: [{ shell: 'sleep 600' }] });
  expect(run.lines.find(({ id }) => id === 'cancel')).toEqual({ id: 'cancel', result: {} });
  expectOneTurn(run, 'interrupted');
});

test('a healthy run makes the same requests, and the client gets the same kinds of message', async () => {
  const [bare, run] = [await withoutAac(), await serve(LADDER, 'fix')];
  const items = (lines) => lines.filter(({ method }) => /^(turn|item)\/(started|completed)/.test(method));
  const kinds = (lines) => items(lines).map(({ method, params }) => [method, params.item?.type]);
  expect(outline(run)).toEqual(outline(bare));
  expect(kinds(run.lines)).toEqual(kinds(parse(bare.stdout)));
  expect(run.stdout).not.toContain('aac_hooks');
  expectOneTurn(run);
});

test('an endless loop with no ladder is stopped within 12 requests', async () => {
  const run = await serve(['--steer'], 'loop');
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps.length).toBeLessThanOrEqual(12);
  expect(run.summary.stop_reason).toBe('loop');
  expectOneTurn(run, 'interrupted');
});

test('a token cap stops the run before one more request, whatever the client asks next', async () => {
  const replies = readScenario('fix').replies?.map((reply) => ({ ...reply, usage: { input: 9900, output: 100 } }));
  const run = await serve(['--steer', '--max-tokens', '15000'], { replies }, { prompts: 'Fix it.|Again.' });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps).toHaveLength(2);
  expect(run.summary).toMatchObject({ stop_reason: 'max_tokens', tokens: totalUsage(run.requests) });
});

test('the next rung takes over from a model that is unavailable', async () => {
  const gone = { error: { status: 404, code: 'model_not_found', message: 'The model does not exist' } };
  const run = await serve(LADDER, { small: [{ ...gone, repeat: 20 }], large: [{ text: 'Done.' }] });
  expect(sizes(run).at(-1)).toBe('large');
  expectOneTurn(run);
});

test('with no model left, the client gets the error and the end of its turn', async () => {
  const gone = { error: { status: 404, code: 'model_not_found', message: 'The model does not exist' } };
  const run = await serve(LADDER, { replies: [{ ...gone, repeat: 20 }] });
  const ends = run.lines.filter(({ method }) => method === 'error' || method === 'turn/completed');
  expect(sizes(run)).toEqual(['small', 'large']);
  expect(ends).toMatchObject([{ method: 'error' }, { params: { turn: { status: 'failed' } } }]);
});

test.each([
  ['throws', "export default { name: 'throws', decide() { throw new Error('broken'); } };"],
  ['hangs', "export default { name: 'hangs', decide: () => new Promise(() => {}) };"],
])('a policy that %s changes nothing for the agent', async (_, policy) => {
  const [bare, run] = [await withoutAac(), await serve(LADDER, 'fix', { policy })];
  expect(run.exitCode, run.stderr).toBe(0);
  expect(outline(run)).toEqual(outline(bare));
  expectOneTurn(run);
});
