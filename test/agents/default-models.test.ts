import { describe, expect, test } from 'vitest';
import { type AgentCli, claude, codex, readScenario, runProxy, testWorkspace, totalUsage } from '../rig/index.js';

const TASK = 'Fix the failing test.';
const SPAWN = { name: 'spawn_agent', namespace: 'collaboration', direct: true };
// On a loaded machine a hook can take longer than its default budget.
const env = { AAC_HOOK_BUDGET_MS: '9000' };
const fixing = { scenario: 'fix', env };
/** Work that goes on until something ends it. */
const endless = () => ({
  scenario: {
    respond: ({ text }) => (/aac: stopped/.test(text) ? { text: 'Stopped.' } : { shell: `echo ${text.length}` }),
  },
  env,
});

const HARNESSES = [
  {
    cli: claude,
    plain: (prompt: string) => ['claude', '-p', prompt],
    resumed: ['claude', '-p', 'Go on.', '--continue'],
    basis: 'reported',
    delegation: {
      byPrompt: { SUBTASK: [{ shell: 'true' }, { text: 'Looked.' }] },
      replies: [
        { tools: [{ name: 'Agent', args: { description: 'Look', prompt: 'SUBTASK', run_in_background: false } }] },
        { text: 'Done.' },
      ],
    },
  },
  {
    cli: codex,
    plain: (prompt: string) => ['codex', 'exec', prompt],
    resumed: ['codex', 'exec', 'resume', '--last', 'Go on.'],
    basis: 'estimated',
    delegation: {
      large: [{ shell: 'true' }, { text: 'Looked.' }],
      replies: [
        {
          tools: [
            { ...SPAWN, args: { task_name: 'look', message: 'SUBTASK', model: codex.large, fork_turns: 'none' } },
          ],
        },
        { tools: [{ ...SPAWN, name: 'wait_agent', args: {} }] },
        { text: 'Done.' },
      ],
    },
  },
];

/** A CLI whose settings name no model. */
async function stock(cli: AgentCli, dailyCap?: number) {
  const workspace = await testWorkspace(cli);
  if (cli === codex)
    workspace.write('~/.codex/config.toml', workspace.read('~/.codex/config.toml').replace(/^model =.*/, ''));
  if (dailyCap === undefined) return workspace;
  expect((await workspace.run(`aac install ${cli.name} --yes`)).exitCode).toBe(0);
  workspace.write('~/.local/share/aac/aac.yaml', `limits: {max_daily_cost: ${dailyCap}}`);
  return workspace;
}

describe.each(HARNESSES)('$cli.name on its default model', ({ cli, plain, resumed, basis, delegation }) => {
  const lastRun = async (workspace) => JSON.parse((await workspace.run('aac status --json')).stdout).runs[0];

  test('finishes under a generous cap, with a dollar figure', async () => {
    const workspace = await stock(cli);
    const { exitCode, summary, requests } = await runProxy(
      workspace,
      ['--steer', '--max-cost', '2'],
      plain(TASK),
      fixing,
    );
    expect([exitCode, (await workspace.run('node test.js')).exitCode]).toEqual([0, 0]);
    expect(summary).toMatchObject({ status: 'completed', tokens: totalUsage(requests), cost: { basis } });
    expect(summary.cost.usd).toBeGreaterThan(0);
    expect(summary.warnings?.length ?? 0).toBeLessThanOrEqual(1);
  });

  test('is stopped by a tiny cap', async () => {
    const run = await runProxy(await stock(cli), ['--steer', '--max-cost', '0.0001'], plain(TASK), fixing);
    expect(run).toMatchObject({ exitCode: 124, summary: { stop: { reason: 'max_cost', limit: 0.0001 } } });
    expect(run.steps.length).toBeLessThanOrEqual(2);
  });

  test('finishes under an installed daily cap, with a dollar figure', async () => {
    const workspace = await stock(cli, 50);
    const { exitCode, steps } = await workspace.run(plain(TASK), fixing);
    expect([exitCode, (await workspace.run('node test.js')).exitCode]).toEqual([0, 0]);
    const run = await lastRun(workspace);
    expect(run).toMatchObject({ status: 'completed', tokens: totalUsage(steps) });
    expect(run.cost.basis).toBe(basis);
    expect(run.cost.usd).toBeGreaterThan(0);
  });

  test('is stopped by a tiny installed cap', async () => {
    const workspace = await stock(cli, 0.0001);
    await workspace.run(plain(TASK), endless());
    expect(await lastRun(workspace)).toMatchObject({
      status: 'stopped',
      stop: { reason: 'max_daily_cost', limit: 0.0001 },
    });
  });

  test('is metered from its log with its output unchanged, and pays once when resumed and imported', async () => {
    const workspace = await stock(cli);
    const unseen = await workspace.run(plain(TASK), { scenario: { replies: [{ text: 'Not yet.' }] } });
    const first = await runProxy(workspace, ['--max-cost', '2'], resumed, fixing);
    expect(first).toMatchObject({ exitCode: 0, stdout: `${readScenario('fix').replies?.at(-1)?.text}\n` });
    expect(first.summary).toMatchObject({ steps: 5, tool_calls: 4, cost: { basis }, lines: { malformed: 0 } });
    expect(first.summary.tokens).toMatchObject({ ...totalUsage(first.requests), complete: true });

    await workspace.run('aac import');
    const { total } = JSON.parse((await workspace.run('aac report --json')).stdout);
    expect(total.tokens).toMatchObject(totalUsage([...unseen.requests, ...first.requests]));
  });

  test('has its sub-agents counted from their logs, in a recording too', async () => {
    const workspace = await stock(cli);
    const run = await runProxy(workspace, ['--record', '../run.ndjson'], plain(TASK), { scenario: delegation });
    expect(run.steps).toHaveLength(delegation.replies.length + 2);
    expect(run.summary.tokens).toMatchObject({ ...totalUsage(run.requests), complete: true });
    const replayed = JSON.parse((await workspace.run('aac replay --json ../run.ndjson')).stdout);
    expect(replayed.tokens).toEqual(run.summary.tokens);
  });

  test('is stopped by a tiny cap with no steering', async () => {
    const run = await runProxy(await stock(cli), ['--max-cost', '0.0001'], plain(TASK), endless());
    expect(run).toMatchObject({ exitCode: 124, summary: { stop_reason: 'max_cost' } });
    expect(run.summary.resume_command).toContain(run.summary.conversation);
  });
});
