import { describe, expect, test } from 'vitest';
import {
  type AgentCli,
  claude,
  codex,
  gemini,
  opencode,
  testWorkspace,
  totalUsage,
  type Workspace,
} from '../rig/index.js';

const [BROKEN, FIXED] = ['exports.sum = (a, b) => a - b;\n', 'exports.sum = (a, b) => a + b;\n'];
const MAY_EDIT: Record<string, string[]> = { gemini: ['--', '--approval-mode', 'yolo'] };
const quickGemini = { ...gemini, env: { ...gemini.env, GEMINI_CLI_NO_RELAUNCH: 'true' } };

const command = ({ name, small, large }: AgentCli, args = MAY_EDIT[name] ?? []) => [
  ...['aac', 'run', 'Fix the failing test.', '--agent', name, '--models', `${small},${large}`],
  ...['--verify', 'node test.js', '--json', ...args],
];

async function run(workspace: Workspace, scenario: Parameters<Workspace['run']>[1] & object, args?: string[]) {
  const result = await workspace.run(command(workspace.cli, args), scenario);
  expect(result.stdout, result.stderr).not.toBe('');
  const summary = JSON.parse(result.stdout);
  const attempts = summary.attempts.map(({ kind, verdict }: Record<string, string>) => `${kind} ${verdict}`);
  return { ...result, summary, attempts };
}

describe.each([claude, codex, opencode, quickGemini])('$name', (cli) => {
  const isLarge = ({ model }: { model: string }) => model.includes(cli.large.replace('mock/', ''));

  test('a claim of success is repaired in the same conversation, and then the large model is verified', async () => {
    const workspace = await testWorkspace(cli);
    const { exitCode, stderr, summary, attempts, steps, requests } = await run(workspace, {
      scenario: 'small-claims-success',
    });
    expect(attempts, stderr).toEqual(['fresh FAIL', 'repair FAIL', 'fresh PASS']);
    expect([exitCode, summary.rung, workspace.read('sum.js')]).toEqual([0, cli.large, FIXED]);
    expect(steps.map(isLarge)).toEqual([false, false, false, true, true]);
    expect(summary.tokens).toMatchObject({ ...totalUsage(requests), complete: true });
    expect((await workspace.run('git status --short; git worktree list | wc -l')).stdout).toBe(' M sum.js\n1\n');
  });

  test('work that passes never calls the large model, and is not paid for twice', async () => {
    const workspace = await testWorkspace(cli);
    // Only OpenCode knows the prices of the mock's models.
    workspace.write('~/.local/share/aac/aac.yaml', { prices: { 'mock/strong': { input: 10, output: 20 } } });
    const first = await run(workspace, { scenario: 'fix' });
    expect(first.attempts, first.stderr).toEqual(['fresh PASS']);
    expect([first.requests.filter(isLarge), workspace.read('sum.js')]).toEqual([[], FIXED]);
    expect(first.summary.savings.net_usd).toBeGreaterThan(0);

    await workspace.run('git checkout .');
    const second = await run(workspace, { scenario: 'fix' });
    expect([second.attempts, second.requests, workspace.read('sum.js')]).toEqual([['reuse PASS'], [], FIXED]);

    workspace.write('sum.js', BROKEN);
    workspace.write('test.js', workspace.read('test.js').replace('5', '6'));
    const third = await run(workspace, { scenario: { replies: [{ text: 'No.', repeat: 9 }] } }, [
      '--max-attempts',
      '1',
      ...(MAY_EDIT[cli.name] ?? []),
    ]);
    expect([third.attempts, workspace.read('sum.js')]).toEqual([['fresh FAIL'], BROKEN]);
  });

  test('on a green suite, the small model’s wrong patch is rejected in review, and the large one ends the task', async () => {
    const workspace = await testWorkspace(cli);
    workspace.write('test.js', "require('assert').equal(require('./sum.js').sum(0, 0), 0);\n");
    const edit = (sign: string) => [{ shell: `sed -i "s/a - b/a ${sign} b/" sum.js` }, { text: 'Done.', repeat: 9 }];
    const byPrompt = { 'Review the change below': [{ text: '{"verdict": "reject", "reason": "It multiplies."}' }] };
    const { exitCode, stderr, summary, attempts, requests } = await run(workspace, {
      scenario: { byPrompt, small: edit('*'), large: edit('+') },
    });
    expect(attempts, stderr).toEqual(['fresh FAIL', 'review null', 'repair FAIL', 'fresh PASS']);
    expect([exitCode, summary.rung, workspace.read('sum.js')]).toEqual([0, cli.large, FIXED]);
    expect(summary.tokens).toMatchObject({ ...totalUsage(requests), complete: true });
  });

  test('a key that the provider rejects does not climb the ladder', async () => {
    const workspace = await testWorkspace(cli);
    const scenario = { replies: [{ error: { status: 401, message: 'invalid x-api-key' }, repeat: 99 }] };
    const { summary, requests } = await run(workspace, { scenario, env: { CLAUDE_CODE_MAX_RETRIES: '0' } });
    expect([new Set(summary.verdicts), requests.filter(isLarge)]).toEqual([new Set(['INCONCLUSIVE']), []]);
  });

  test('permissions that allow no edit are named, and the ladder is not climbed', async () => {
    const workspace = await testWorkspace(cli);
    if (cli.name === 'claude') workspace.write('~/.claude/settings.json', { permissions: { defaultMode: 'manual' } });
    if (cli.name === 'opencode') workspace.write('opencode.json', { permission: { bash: 'ask', edit: 'ask' } });
    const args = cli.name === 'codex' ? ['--', '--sandbox', 'read-only'] : [];
    const { exitCode, stderr, requests } = await run(workspace, { scenario: 'fix' }, args);
    expect(stderr).toContain('its permissions');
    expect([exitCode, requests.filter(isLarge), workspace.read('sum.js')]).toEqual([125, [], BROKEN]);
  });
});

describe('an ACP agent', () => {
  async function overAcp(cli: AgentCli, agent: string, scenario: string, models = [cli.small, cli.large]) {
    const workspace = await testWorkspace(cli);
    workspace.write('~/.local/share/aac/aac.yaml', { agents: { mine: agent } });
    const flags = ['--agent', 'mine', '--models', models.join(','), '--verify', 'node test.js', '--json'];
    const result = await workspace.run(['aac', 'run', 'Fix the failing test.', ...flags], { scenario });
    return { ...result, summary: JSON.parse(result.stdout), content: workspace.read('sum.js') };
  }

  test('is repaired in its session, and verified on the large model', async () => {
    const { summary, steps, content, stderr } = await overAcp(opencode, 'opencode acp', 'small-claims-success');
    expect([summary.verdicts, content], stderr).toEqual([['FAIL', 'FAIL', 'PASS'], FIXED]);
    expect(steps.map(({ size }) => size)).toEqual(['small', 'small', 'small', 'large', 'large']);
    expect(steps[2].text).toContain('All tests pass');
  });

  test('does not do a rung’s work on another model', async () => {
    const { summary, stderr } = await overAcp(opencode, 'opencode acp', 'fix', ['mock/absent', opencode.large]);
    expect(summary.attempts, stderr).toMatchObject([{ cause: 'model_unavailable' }, { verdict: 'PASS' }]);
  });

  test('is granted no permission', async () => {
    const { exitCode, content, stderr } = await overAcp(quickGemini, 'gemini --acp', 'fix');
    expect(stderr).toContain('its permissions');
    expect([exitCode, content]).toEqual([125, BROKEN]);
  });
});
