import { expect, test, vi } from 'vitest';
import { taskCommand } from '../../bridges/claude/command-line.js';
import { claude, harnessSuite, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const PLAIN = ['claude', '-p', 'Fix the failing test.'];
const STREAM = [...PLAIN, '--output-format', 'stream-json', '--verbose'];

harnessSuite({ cli: claude, command: STREAM, pinned: (model) => [...STREAM, '--model', model] });

test('the JSON format is counted from its result', async () => {
  const run = await runProxy(await testWorkspace(claude), [], [...PLAIN, '--output-format', 'json'], {
    scenario: 'fix',
  });
  expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
  expect(run.summary.cost.basis).toBe('reported');
  expect(run.summary.cost.usd).toBeCloseTo(JSON.parse(run.stdout).total_cost_usd, 9);
});

test('a cap on plain text with no transcript is refused with the remedy, before any request', async () => {
  const workspace = await testWorkspace(claude);
  const run = await workspace.run(['aac', 'proxy', '--max-cost', '1', '--', ...PLAIN, '--no-session-persistence'], {
    scenario: 'fix',
  });
  expect(run).toMatchObject({ exitCode: 125, requests: [], stderr: expect.stringContaining('--steer') });
});

test('each run of a resumed conversation pays for its own requests, also after one without aac', async () => {
  const workspace = await testWorkspace(claude);
  await workspace.run(PLAIN, { scenario: { replies: [{ shell: 'true' }, { text: 'Done.' }] } });
  for (const flags of [[], ['--steer'], []]) {
    const scenario = { replies: [{ shell: 'true' }, { text: 'Again.' }] };
    const run = await runProxy(workspace, flags, [...STREAM, '--continue'], { scenario });
    expect(run.steps[0]?.text).toContain('Done.');
    expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
  }
});

test('the command that a stopped run prints goes on with its conversation', async () => {
  const workspace = await testWorkspace(claude);
  const stopped = await runProxy(workspace, ['--steer', '--max-steps', '2'], PLAIN, { scenario: 'fix' });
  expect(stopped.steps).toHaveLength(2);
  const [command = ''] = /claude -p --resume .*/.exec(stopped.stderr) ?? [];
  const resumed = await workspace.run(command);
  expect(resumed.stdout).toBe('Fixed: sum() now adds.\n');
  expect(resumed.steps[0]?.text).toContain('cat sum.js');
});

test("a task's command runs steered on its rung, and goes on with its conversation", async () => {
  const workspace = await testWorkspace(claude);
  const task = { prompt: '- fix it', model: 'sonnet@high', args: ['--allowedTools', 'Bash'] };
  const scenario = { replies: [{ text: 'First.' }, { text: 'Second.' }] };
  const first = await runProxy(workspace, ['--steer'], taskCommand(task), { scenario });
  const repair = { ...task, prompt: 'It still fails.', conversation: String(first.summary.conversation) };
  const { steps, summary } = await runProxy(workspace, ['--steer'], taskCommand(repair));
  expect(steps).toMatchObject([{ model: expect.stringContaining('sonnet'), effort: 'high' }]);
  expect(steps[0]?.text).toMatch(/- fix it.*First\..*It still fails/s);
  expect(summary).toMatchObject({ conversation: repair.conversation, tokens: totalUsage(steps) });
});

test('a time limit ends a steered run whose tool call never returns', async () => {
  const workspace = await testWorkspace(claude);
  workspace.write('~/.local/share/aac/aac.yaml', 'runtime:\n  grace: 3s\n');
  const scenario = { replies: [{ shell: 'node -e "setInterval(() => {}, 1000)"' }] };
  const run = await runProxy(workspace, ['--steer', '--max-time', '2s'], PLAIN, { scenario });
  expect(run).toMatchObject({ exitCode: 124, summary: { stop_reason: 'max_time' } });
});

test('an interrupt ends a steered run as it ends a plain one', async () => {
  const workspace = await testWorkspace(claude);
  const interrupt = async (command: string[]) => {
    const scenario = { replies: [{ shell: 'echo yes > running; node -e "setInterval(() => {}, 1000)"' }] };
    workspace.write('running', '');
    const { child, result } = workspace.start(command, { scenario, input: '' });
    await vi.waitFor(() => expect(workspace.read('running')).toBe('yes\n'), { timeout: 60_000 });
    child.kill('SIGINT');
    const { exitCode, stdout } = await result;
    return { exitCode, stdout };
  };
  expect(await interrupt(['aac', 'proxy', '--steer', '--', ...PLAIN])).toEqual(await interrupt(PLAIN));
});

test('an exhausted plan stops the run with its reset time, and climbs no ladder', async () => {
  const limits = { status: 'rejected', reset: '4102444800', 'representative-claim': 'five_hour' };
  const run = await onPlan([], { error: { status: 429 }, headers: planHeaders(limits), repeat: 9 });
  expect(run.summary).toMatchObject({ status: 'stopped', stop_reason: 'quota' });
  expect(run.stderr).toMatch(/2100|2099/);
  expect(run.steps.map(({ size }) => size)).toEqual(['small']);
});

test('a share of the plan is a limit between requests', async () => {
  const inAnHour = String(Math.round(Date.now() / 1000) + 3600);
  const limits = { status: 'allowed', '5h-utilization': '0.85', '5h-reset': inAnHour };
  const run = await onPlan(['--max-quota', '80%'], { shell: 'true', headers: planHeaders(limits), repeat: 3 });
  expect(run.exitCode, run.stderr).toBe(124);
  expect(run.steps).toHaveLength(1);
});

async function onPlan(flags: string[], reply: object) {
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' };
  const steering = ['--steer', '--models', 'haiku,opus', ...flags];
  return runProxy(await testWorkspace(claude), steering, PLAIN, { scenario: { replies: [reply] }, env });
}

function planHeaders(limits: Record<string, string>) {
  return Object.fromEntries(
    Object.entries(limits).map(([key, value]) => [`anthropic-ratelimit-unified-${key}`, value]),
  );
}
