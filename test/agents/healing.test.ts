import { expect, test } from 'vitest';
import { claude, codex, gemini, opencode, runProxy, testWorkspace } from '../rig/index.js';
import { parseLines } from '../support/aac.js';

const TASK = 'Fix the failing test.';
const CLAUDE = ['claude', '-p', TASK];
const CODEX = ['codex', 'exec', '--json', TASK];
const SETTINGS = '~/.local/share/aac/aac.yaml';
const usage = { input: 9900, output: 100 };
const HARNESSES = [
  { name: 'claude', cli: claude, command: CLAUDE },
  { name: 'codex', cli: codex, command: CODEX },
  { name: 'opencode', cli: opencode, command: ['opencode', 'run', '--format', 'json', '--title', 'Fix', TASK] },
  { name: 'gemini', cli: gemini, command: ['gemini', '-p', TASK, '--approval-mode', 'yolo'] },
];

test.each(HARNESSES)(
  '$name is warned near a cap, and may finish with a request that crosses it',
  async ({ cli, command }) => {
    const workspace = await testWorkspace(cli);
    const scenario = {
      replies: [
        { shell: 'echo 1', usage },
        { text: 'Wrapped up.', usage },
      ],
    };
    const flags = ['--steer', '--models', cli.small, '--max-tokens', '12000'];
    const run = await runProxy(workspace, [...flags, '--record', 'run.ndjson'], command, { scenario });
    expect(run.steps.map(({ text }) => text.includes('Wrap up'))).toEqual([false, true]);
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.stdout).toContain('Wrapped up.');
    expect(run.stderr).toMatch(/over a limit.*overshot by 8,000/);

    const replayed = JSON.parse((await workspace.run('aac replay run.ndjson --max-tokens 12000 --json')).stdout);
    const { status, steps, tokens, decisions } = run.summary;
    expect(replayed).toMatchObject({ status, steps, tokens, decisions });
  },
);

test.each(HARNESSES.slice(0, 3))('the command that aac prints after a stop resumes $name', async ({ cli, command }) => {
  const workspace = await testWorkspace(cli);
  const scenario = { replies: [{ shell: 'echo MARK-$((6 * 7))' }, { text: 'Resumed.' }] };
  const run = await runProxy(workspace, ['--steer', '--max-steps', '1'], command, { scenario });
  expect(run.exitCode, run.stderr).toBe(124);
  const resumed = await workspace.run(/resume with: (.*)/.exec(run.stderr)?.[1] ?? 'false');
  expect(resumed.stdout, resumed.stderr).toContain('Resumed.');
  expect(resumed.steps[0]?.text).toContain(TASK);
});

test('an exhausted plan is waited for, and the conversation goes on', async () => {
  const workspace = await testWorkspace(codex);
  const resets_at = Math.round(Date.now() / 1000);
  const fields = { type: 'usage_limit_reached', plan_type: 'plus', resets_at };
  const headers = {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': String(resets_at),
  };
  const scenario = {
    replies: [{ shell: 'echo 1' }, { error: { status: 429, fields }, headers }, { text: 'Resumed.' }],
  };
  const run = await workspace.run(
    ['aac', 'proxy', '--steer', '--wait-for-quota', '--summary', 'runs', '--', ...CODEX],
    { scenario },
  );
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps.at(-1)?.text).toContain(TASK);
  expect(parseLines(workspace.read('runs'))).toMatchObject([{ stop_reason: 'quota' }, { status: 'completed' }]);
});

test('--max-quota waits for the reset, and does not stop again for the old share', async () => {
  const workspace = await testWorkspace(claude);
  const respond = ({ text }: { text: string }) => {
    if (text.includes('Continue where you left off')) return { text: 'Resumed.' };
    const limits = {
      status: 'allowed',
      '5h-utilization': '0.85',
      '5h-reset': String(Math.round(Date.now() / 1000) + 15),
    };
    const headers = Object.entries(limits).map(([key, value]) => [`anthropic-ratelimit-unified-${key}`, value]);
    return { shell: 'true', headers: Object.fromEntries(headers) };
  };
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' };
  const flags = ['--steer', '--max-quota', '80%', '--wait-for-quota'];
  const run = await workspace.run(['aac', 'proxy', ...flags, '--', ...CLAUDE], { scenario: { respond }, env });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.steps).toHaveLength(2);
  expect(run.stdout.trim()).toBe('Resumed.');
});

test("a checker's finding on a patch reaches Codex's model, and the recording replays with it", async () => {
  const workspace = await testWorkspace(codex);
  workspace.write(SETTINGS, 'checkers:\n  - files: "*.js"\n    command: node --check {files}\n');
  const patch = '*** Begin Patch\n*** Add File: new.js\n+let let\n*** End Patch\n';
  const scenario = { replies: [{ tools: [{ name: 'apply_patch', args: patch }] }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer', '--record', 'run.ndjson'], [...CODEX, '-s', 'workspace-write'], {
    scenario,
  });
  expect(run.steps.map(({ text }) => text.includes('SyntaxError'))).toEqual([false, true]);
  const replayed = JSON.parse((await workspace.run('aac replay run.ndjson --json')).stdout);
  expect(replayed.decisions).toEqual(run.summary.decisions);
});

test('a hook call that is too large to read is still answered, and stays out of the output', async () => {
  const workspace = await testWorkspace(claude);
  workspace.write(SETTINGS, 'runtime:\n  max_line_bytes: 100000\n');
  const scenario = { replies: [{ shell: `true ${'x'.repeat(110_000)}` }, { text: 'Done.' }] };
  const run = await runProxy(workspace, ['--steer'], CLAUDE, { scenario });
  expect(run.stderr).toContain('went on with no decision');
  expect(run).toMatchObject({ exitCode: 0, stdout: 'Done.\n' });
});
