import { expect, test } from 'vitest';
import type { AgentCli } from './agents/agent-cli.js';
import { type MockRequest, totalUsage } from './mock.js';
import { runProxy } from './proxy.js';
import { readScenario } from './scenario.js';
import { testWorkspace } from './test-workspace.js';
import type { Result, Workspace } from './workspace.js';

export interface Harness {
  cli: AgentCli;
  /** The name in the summary. Default: the CLI's. */
  bridge?: string;
  /** A command line that prints the event stream and names no model, so that a ladder is free to choose. */
  command: readonly string[];
  /** The same with this model on it. */
  pinned(model: string): readonly string[];
  /** Whether aac can count side calls, such as the one for a title. Default: it can. */
  countsSideCalls?: boolean;
  /** Whether the CLI's own loop check may end an endless loop before aac does. */
  endsLoopsItself?: boolean;
  prepare?(workspace: Workspace): void;
}

const NUDGE = /aac: You have run .*node test\.js/;
const BROKEN_POLICIES = {
  throws: "export default { name: 'throws', decide() { throw new Error('broken'); } };",
  hangs: "export default { name: 'hangs', decide: () => new Promise(() => {}) };",
};

/** What must hold for every harness, judged by the mock's log. Call it inside a `describe` or at the top of a file. */
export function harnessSuite(harness: Harness): void {
  const { cli, command } = harness;
  const ladder = ['--steer', '--models', `${cli.small},${cli.large}`];
  const onSmall = harness.pinned(cli.small);
  const served = (run: Result) => totalUsage(harness.countsSideCalls === false ? run.steps : run.requests);

  async function open(): Promise<Workspace> {
    const workspace = await testWorkspace(cli);
    harness.prepare?.(workspace);
    return workspace;
  }

  let bareRun: Promise<Result> | undefined;
  function withoutAac(): Promise<Result> {
    bareRun ??= open().then((workspace) => workspace.run(onSmall, { scenario: 'fix' }));
    return bareRun;
  }

  test('observing counts the tokens that the provider served', async () => {
    const workspace = await open();
    const run = await runProxy(workspace, [], onSmall, { scenario: 'fix' });
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.steps).toHaveLength(5);
    expect(run.summary).toMatchObject({ bridge: harness.bridge ?? cli.name, status: 'completed', tool_calls: 4 });
    expect(run.summary.tokens).toMatchObject(served(run));
    await expectFixed(workspace);
  });

  test('a stuck small model is nudged, then the large one takes over and fixes the test', async () => {
    const workspace = await open();
    const run = await runProxy(workspace, ladder, command, { scenario: 'small-is-stuck' });
    const takeover = run.steps.findIndex(({ size }) => size === 'large');
    expect(run.exitCode, run.stderr).toBe(0);
    expect(takeover).toBeGreaterThan(0);
    expect(takeover).toBeLessThan(10);
    expect(run.steps.slice(0, takeover).some(({ text }) => NUDGE.test(text))).toBe(true);
    expect(run.steps.slice(takeover).map(({ size }) => size)).toEqual(['large', 'large', 'large']);
    expect(run.summary.decisions.applied).toBeGreaterThanOrEqual(2);
    await expectFixed(workspace);
  });

  test('a healthy run stays on the small model and makes the same requests as without aac', async () => {
    const bare = await withoutAac();
    const workspace = await open();
    const run = await runProxy(workspace, ladder, command, { scenario: 'fix' });
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.steps.map(({ size }) => size)).toEqual(Array(5).fill('small'));
    expectSameRequests(run, bare);
    expect(run.summary.tokens).toMatchObject(served(run));
    expect(run.summary).toMatchObject({ status: 'completed', tool_calls: 4 });
    await expectFixed(workspace);
  });

  test('an endless loop with no ladder is stopped within 12 requests', async () => {
    const run = await runProxy(await open(), ['--steer'], onSmall, { scenario: 'loop' });
    expect(run.steps.length).toBeGreaterThan(2);
    expect(run.steps.length).toBeLessThanOrEqual(12);
    expect(run.steps.every(({ size }) => size === 'small')).toBe(true);
    if (harness.endsLoopsItself && run.exitCode === 0) return;
    expect(run.exitCode, run.stderr).toBe(124);
    expect(run.summary).toMatchObject({ status: 'stopped', stop_reason: 'loop' });
  });

  test('a model that the user pinned never moves', async () => {
    const run = await runProxy(await open(), ladder, onSmall, { scenario: 'small-is-stuck' });
    expect(new Set(run.steps.map(({ size }) => size))).toEqual(new Set(['small']));
  });

  test('a token cap stops the run before one more request', async () => {
    const usage = { input: 9900, output: 100 };
    const scenario = { replies: readScenario('fix').replies?.map((reply) => ({ ...reply, usage })) };
    const run = await runProxy(await open(), ['--steer', '--max-tokens', '15000'], onSmall, { scenario });
    expect(run.exitCode, run.stderr).toBe(124);
    expect(run.steps).toHaveLength(2);
    expect(run.summary).toMatchObject({ status: 'stopped', stop_reason: 'max_tokens', tokens: served(run) });
  });

  test.each(Object.entries(BROKEN_POLICIES))('a policy that %s changes nothing for the agent', async (_, source) => {
    const bare = await withoutAac();
    const workspace = await open();
    const policy = workspace.write('~/policy.mjs', source);
    const run = await runProxy(workspace, ['--steer', '--policy', policy], onSmall, { scenario: 'fix' });
    expect(run.exitCode, run.stderr).toBe(0);
    expectSameRequests(run, bare);
    expect(run.summary.decisions.by_action.FALLBACK_TO_HARNESS).toBeGreaterThan(0);
    await expectFixed(workspace);
  });
}

async function expectFixed(workspace: Workspace): Promise<void> {
  expect((await workspace.run(['node', 'test.js'])).stdout).toBe('PASS\n');
}

/** The texts hold paths and times, so they are only checked for a nudge. */
function expectSameRequests(run: Result, bare: Result): void {
  const outline = ({ model, effort, tools, status }: MockRequest) => ({ model, effort, tools, status });
  expect(run.steps.map(outline)).toEqual(bare.steps.map(outline));
  expect(run.requests).toHaveLength(bare.requests.length);
  expect(run.steps.some(({ text }) => NUDGE.test(text))).toBe(false);
}
