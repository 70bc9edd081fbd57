import { expect, test } from 'vitest';
import { PATIENT, usePostgres } from '../fleet/team.js';
import { claude, codex, gemini, opencode, runProxy, testWorkspace } from '../rig/index.js';
import { readScenario } from '../rig/scenario.js';

const newTeam = usePostgres();
const TASK = 'Fix the failing test.';

test.each([
  { cli: claude, command: ['claude', '-p', TASK, '--model'] },
  { cli: codex, command: ['codex', 'exec', '--json', TASK, '-m'] },
  { cli: gemini, command: ['gemini', '-p', TASK, '-o', 'stream-json', '--yolo', '-m'] },
  // It reports a cost itself, at ten times the price of the others.
  { cli: opencode, command: ['opencode', 'run', '--format', 'json', TASK, '-m'], cap: '0.015' },
])(
  "$cli.name under --steer makes no request after the one that reaches the team's cap",
  async ({ cli, command, cap = '0.0015' }) => {
    const team = await newTeam();
    await team.admin.run(['team', 'budget', '--daily', cap]);
    const workspace = await testWorkspace(cli);
    // Each request costs a tenth of a cent, which is also what Claude Code reports for its small model.
    const settings = { team: PATIENT, prices: { [cli.small]: { input: 0.1, output: 0.5 } } };
    workspace.write('~/data/aac.yaml', settings);
    const env = { AAC_TEAM_URL: team.socketUrl, AAC_HOME: `${workspace.home}/data` };
    const replies = readScenario('fix').replies?.map((reply) => ({ ...reply, usage: { input: 9500, output: 100 } }));

    const run = await runProxy(workspace, ['--steer'], [...command, cli.small], { scenario: { replies }, env });
    expect([run.exitCode, run.summary.stop_reason, run.steps.length], run.stderr).toEqual([124, 'team_budget', 2]);
    expect(await team.total()).toBeCloseTo(run.summary.cost.usd ?? 0, 8);
  },
);
