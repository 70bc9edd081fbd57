import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HARNESS_BRIDGES } from '../../bridges/index.js';
import { checkHooks } from '../../src/setup/install/check.js';
import { OLD_INSTALLS, OLD_TOP } from '../compatibility/old-install.js';
import { copilot } from '../rig/agents/copilot.js';
import { pi } from '../rig/agents/pi.js';
import {
  type AgentCli,
  claude,
  codex,
  gemini,
  opencode,
  type Reply,
  testWorkspace,
  totalUsage,
  type Workspace,
} from '../rig/index.js';
import { makeTree } from '../setup/changes/tree.js';
import { fixture, until } from '../support/aac.js';

const NUDGE = /aac: You have run .*node test\.js/;
// On a loaded machine a hook can take longer than its default budget.
const env = { AAC_HOOK_BUDGET_MS: '2500' };
const FAILING_TEST: Reply = { shell: 'node test.js' };
const DONE: Reply = { text: 'Done.' };
const SPAWN = { name: 'spawn_agent', namespace: 'collaboration', direct: true };

interface Harness {
  cli: AgentCli;
  command: string;
  resumed: string;
  /** The replies with which the model hands SUBTASK to a sub-agent and waits for it. */
  delegation?: Reply[];
  subagentEnd?: Reply;
  /** How the model calls one of aac's MCP tools. */
  mcpCall(tool: string): NonNullable<Reply['tools']>[number];
}

const HARNESSES: Harness[] = [
  {
    cli: claude,
    delegation: [
      { tools: [{ name: 'Agent', args: { description: 'Look', prompt: 'SUBTASK', run_in_background: false } }] },
    ],
    command: 'claude -p "Fix the failing test." --model $SMALL --allowedTools mcp__aac',
    resumed: 'claude -p "Go on." --model $SMALL --continue',
    mcpCall: (tool) => ({ name: `mcp__aac__${tool}`, args: {} }),
  },
  {
    cli: codex,
    delegation: [
      {
        tools: [{ ...SPAWN, args: { task_name: 'check', message: 'SUBTASK', model: codex.large, fork_turns: 'none' } }],
      },
      { tools: [{ ...SPAWN, name: 'wait_agent', args: {} }] },
    ],
    command: 'codex exec "Fix the failing test."',
    resumed: 'codex exec resume --last "Go on."',
    mcpCall: (name) => ({ name, namespace: 'mcp__aac', args: {} }),
  },
  {
    cli: opencode,
    delegation: [
      { tools: [{ name: 'task', args: { description: 'Look', prompt: 'SUBTASK', subagent_type: 'general' } }] },
    ],
    command: 'opencode run --title Fix "Fix the failing test."',
    resumed: 'opencode run --continue "Go on."',
    mcpCall: (tool) => ({ name: `aac_${tool}`, args: {} }),
  },
  {
    cli: gemini,
    delegation: [{ tools: [{ name: 'invoke_agent', args: { agent_name: 'generalist', prompt: 'SUBTASK' } }] }],
    subagentEnd: { tools: [{ name: 'complete_task', args: { result: { response: 'Ok.' } } }] },
    command: 'gemini -p "Fix the failing test." -m $SMALL --approval-mode yolo',
    resumed: 'gemini -p "Go on." -m $SMALL --resume latest',
    mcpCall: (tool) => ({ name: `mcp_aac_${tool}`, args: {} }),
  },
  {
    cli: copilot,
    delegation: [
      {
        tools: [
          {
            name: 'task',
            args: { agent_type: 'task', name: 'look', description: 'Look', prompt: 'SUBTASK', mode: 'sync' },
          },
        ],
      },
    ],
    command: 'env COPILOT_ALLOW_ALL=true copilot -p "Fix the failing test."',
    resumed: 'copilot -p "Go on." --continue',
    mcpCall: (tool) => ({ name: `aac-${tool}`, args: {} }),
  },
  {
    cli: pi,
    command: 'pi --approve -p "Fix the failing test."',
    resumed: 'pi --continue -p "Go on."',
    mcpCall: (tool) => ({ name: `mcp__aac__${tool}`, args: {} }),
  },
];

async function installed(cli: AgentCli): Promise<Workspace> {
  const workspace = await testWorkspace(cli);
  const { exitCode, stderr, stdout } = await workspace.run('aac install --yes');
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain(`${cli.name}: Installed`);
  return workspace;
}

async function runsOf(workspace: Workspace) {
  return JSON.parse((await workspace.run('aac status --json')).stdout).runs;
}

describe.each(HARNESSES)(
  '$cli.name after aac install',
  ({ cli, command, resumed, mcpCall, delegation, subagentEnd = DONE }) => {
    test('is metered, is nudged in a loop, can call the MCP tool, and pays once when resumed', async () => {
      const workspace = await installed(cli);
      const replies = [{ ...FAILING_TEST, repeat: 3 }, { tools: [mcpCall('aac_controller_decide')] }, DONE];
      const run = await workspace.run(command, { scenario: { replies }, env });
      expect(run.exitCode, run.stderr).toBe(0);
      expect(run.steps.map(({ text }) => NUDGE.test(text)).slice(0, 4)).toEqual([false, false, false, true]);
      expect(run.steps[4]?.text).toContain('expected_success');

      const again = await workspace.run(resumed, { scenario: { replies: [DONE] }, env });
      expect(again.steps, again.stderr).toHaveLength(1);
      const hooked = (await runsOf(workspace)).filter(({ source }) => source === 'hook');
      expect(hooked).toMatchObject([
        { status: 'completed', steps: 1, tokens: totalUsage(again.steps) },
        { bridge: cli.name, status: 'completed', steps: 5, tool_calls: 4, tokens: totalUsage(run.steps) },
      ]);
      expect(hooked[1].goal).toBe('Fix the failing test.');
    });

    test.runIf(delegation)("counts a sub-agent's tokens in the same run, and nudges it in a loop", async () => {
      const workspace = await installed(cli);
      const work = [{ ...FAILING_TEST, repeat: 3 }, subagentEnd];
      const lane = cli === codex ? { large: work } : { byPrompt: { SUBTASK: work } };
      const run = await workspace.run(command, { scenario: { ...lane, replies: [...delegation, DONE] }, env });
      expect(run.steps, run.stderr).toHaveLength(delegation.length + 5);
      expect(run.steps.filter(({ text }) => NUDGE.test(text))).toHaveLength(1);
      expect(await runsOf(workspace)).toMatchObject([{ status: 'completed', tokens: totalUsage(run.steps) }]);
    });

    test('in a project, is held at a limit through the server, and is not counted again under aac proxy', async () => {
      const workspace = await testWorkspace(cli);
      if (cli === codex) {
        const trust = `\n[projects."${workspace.project}"]\ntrust_level = "trusted"\n`;
        workspace.write('~/.codex/config.toml', workspace.read('~/.codex/config.toml') + trust);
      }
      await workspace.run('aac install --yes --scope project');
      workspace.write('aac.yaml', 'limits: {max_tool_calls: 2}');
      // A socket's path has to be short.
      const data = { ...env, AAC_HOME: makeTree() };
      const server = workspace.start('exec aac serve --port 0', { env: data });
      await until(() => /http:/.test(server.soFar().stdout + server.soFar().stderr));

      const replies = [1, 2, 3].map((step): Reply => ({ shell: `echo ${step} >> calls` }));
      const run = await workspace.run(command, { scenario: { replies: [...replies, DONE] }, env: data });
      expect(workspace.read('calls')).toBe('1\n2\n');
      expect(run.stdout + run.stderr + run.steps.at(-1)?.text).toContain('aac lift 1h');

      await workspace.run(`aac proxy --steer -- ${command}`, { scenario: { replies: [DONE] }, env: data });
      const { runs } = JSON.parse((await workspace.run('aac status --json', { env: data })).stdout);
      expect(runs).toMatchObject([
        { source: 'proxy', steps: 1 },
        { source: 'hook', status: 'stopped', stop_reason: 'max_tool_calls', tokens: totalUsage(run.steps) },
      ]);
    });

    test('finishes its task when the package has been deleted, and is left as it was by uninstall', async () => {
      const workspace = await testWorkspace(cli);
      const copy = join(workspace.root, 'package');
      cpSync('dist', join(copy, 'dist'), { recursive: true });
      cpSync('package.json', join(copy, 'package.json'));
      symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
      const install = await workspace.run(['node', join(copy, 'dist/aac.cjs'), 'install', '--yes', '--json']);
      const paths: string[] = JSON.parse(install.stdout).changes.map(({ path }) => path);
      expect(paths.some((path) => readFileSync(path, 'utf8').includes(copy))).toBe(true);
      rmSync(copy, { recursive: true });

      const run = await workspace.run(command, { scenario: 'fix' });
      expect(run.exitCode, run.stderr).toBe(0);
      expect((await workspace.run('node test.js')).stdout).toBe('PASS\n');

      expect((await workspace.run('aac uninstall --yes')).exitCode).toBe(0);
      for (const path of paths.filter((each) => existsSync(each)))
        expect(readFileSync(path, 'utf8')).not.toMatch(/aac\.cjs|hook\.cjs|trusted_hash/);
    });
  },
);

test('trusts only its own hooks in Codex, keeps that trust, and notices when it is gone', async () => {
  const workspace = await testWorkspace(codex);
  const [CONFIG, theirs] = ['~/.codex/config.toml', { hooks: [{ type: 'command', command: 'echo mine' }] }];
  workspace.write('~/.codex/hooks.json', { hooks: { Stop: [theirs] } });
  const problems = async () =>
    (await checkHooks({ cwd: workspace.project, env: workspace.env, bridges: HARNESS_BRIDGES }))
      .filter(({ harness }) => harness === 'codex')
      .flatMap((check) => check.problems);
  await workspace.run('aac install codex --yes');
  const trusting = workspace.read(CONFIG);
  expect(trusting.match(/hooks\.json:stop:[\d:]+/g)).toEqual(['hooks.json:stop:1:0']);
  expect(await problems()).toEqual([]);

  const blind = await workspace.run(`PATH=/nowhere ${process.execPath} ${resolve('dist/aac.cjs')} install codex --yes`);
  expect(blind.stdout).toContain('could not be asked');
  expect(workspace.read(CONFIG)).toBe(trusting);

  workspace.write(CONFIG, trusting.replace('sha256:', 'sha256:0'));
  expect(await problems()).toEqual([{ problem: expect.stringContaining('not trusted'), remedy: 'aac install codex' }]);
  await workspace.run('aac install codex --yes');
  expect(await problems()).toEqual([]);
});

test.each(OLD_INSTALLS)('Codex still trusts and runs the hooks that version %s installed', async (release) => {
  const workspace = await testWorkspace(codex);
  // The hashes cover the commands, so today's build goes where those name it.
  rmSync(OLD_TOP, { recursive: true, force: true });
  mkdirSync(OLD_TOP);
  onTestFinished(() => rmSync(OLD_TOP, { recursive: true }));
  symlinkSync(process.execPath, join(OLD_TOP, 'node'));
  symlinkSync(resolve('.'), join(OLD_TOP, 'package'));
  const old = (name: string) => readFileSync(fixture(`compatibility/installs/${release}/home/.codex/${name}`), 'utf8');
  workspace.write('~/.codex/hooks.json', old('hooks.json'));
  const trust = old('config.toml').replaceAll(`${OLD_TOP}/home`, workspace.home);
  workspace.write('~/.codex/config.toml', `${workspace.read('~/.codex/config.toml')}\n${trust}`);

  const run = await workspace.run('codex exec "Fix the failing test."', { scenario: 'fix', env });
  expect(await runsOf(workspace)).toMatchObject([{ source: 'hook', tokens: totalUsage(run.steps) }]);
});

test("a limit ends a Claude Code session that the user's own Stop hook keeps going", async () => {
  const workspace = await installed(claude);
  const again = { type: 'command', command: `echo '{"decision":"block","reason":"Keep going"}'` };
  workspace.write('.claude/settings.json', { hooks: { Stop: [{ hooks: [again] }] } });
  workspace.write('aac.yaml', 'limits: {max_steps: 3}');
  const run = await workspace.run('claude -p Work --model $SMALL', { scenario: { replies: Array(9).fill(DONE) }, env });
  expect([run.steps.length, run.stderr]).toEqual([3, expect.stringContaining('stopped at --max-steps 3')]);
});
