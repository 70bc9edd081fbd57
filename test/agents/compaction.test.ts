import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claude, codex, testWorkspace, totalUsage } from '../rig/index.js';
import { longJob } from '../rig/long-job.js';

const GOAL = 'Do the job, and never touch the lexer.';
const REMINDER = /aac: The conversation was compacted.*never touch the lexer/s;
const APP_CLIENT = `node ${resolve('test/bridges/codex/app-client.mjs')}`;

const HARNESSES = [
  { cli: claude, command: `claude -p "${GOAL}"`, rungs: ['haiku', 'opus'] },
  { cli: codex, command: 'codex app-server', client: APP_CLIENT },
];

async function steered({ cli, command, client = '' }, flags: string, job) {
  const workspace = await testWorkspace(cli);
  const proxy = `${client} aac proxy --steer --tuned --summary ~/summary.json ${flags} -- ${command}`;
  const run = await workspace.run(proxy, { scenario: job.scenario, env: { PROMPTS: GOAL } });
  expect(run.exitCode, run.stderr).toBe(0);
  expect(run.stdout).toContain('The job is done.');
  return { ...run, workspace, summary: JSON.parse(workspace.read('~/summary.json')) };
}

describe.each(HARNESSES)('$cli.name', (harness) => {
  const [small, large] = harness.rungs ?? [harness.cli.small, harness.cli.large];

  test('a long session is compacted once, gets its goal back, and finishes as one turn', async () => {
    const job = longJob();
    const { steps, stdout, summary, requests, workspace } = await steered(harness, `--models ${large}`, job);
    // Both models read the cache at a twentieth of the input price, so it first pays with twelve steps expected.
    expect(job.compactedAt).toEqual([164_000]);
    expect(steps.at(-1)?.text).toMatch(REMINDER);
    expect(summary).toMatchObject({ status: 'completed', tokens: totalUsage(requests) });
    expect((await workspace.run('aac logs last')).stdout).toMatch(/COMPACT +applied +saving_exceeds_cost/);
    if (harness.client) expect(stdout.match(/"turn\/(started|completed)"/g)).toHaveLength(2);
    else if (harness.cli === claude) expect(stdout).toBe('The job is done.\n');
  });

  test('the small model writes the summary before the large one takes over', async () => {
    const job = longJob({ loopsFrom: 5 });
    const { steps, workspace } = await steered(harness, `--models ${small},${large}`, job);
    const takeover = steps.find(({ size }) => size === 'large');
    expect(job.summarisedBy).toEqual(['small']);
    expect(takeover?.text).toMatch(REMINDER);
    expect((await workspace.run('aac logs last')).stdout).toMatch(/COMPACT +applied +compact_before_switch/);
  });

  test('the job goes on when the summary fails', async () => {
    const { workspace } = await steered(harness, `--models ${large}`, longJob({ summaryFails: true }));
    expect((await workspace.run('aac logs last')).stdout).toMatch(/COMPACT.*refused/);
  });
});

test("the goal is put back after a harness's own compaction", async () => {
  const job = longJob();
  const command = `codex exec -m $LARGE -c model_auto_compact_token_limit=130000 "${GOAL}"`;
  const { steps } = await steered({ cli: codex, command }, '', job);
  expect(job.compactedAt).toEqual([140_000]);
  expect(steps.at(-1)?.text).toMatch(REMINDER);
});
