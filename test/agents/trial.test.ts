import { describe, expect, test } from 'vitest';
import { history } from '../history/tuning/sessions.js';
import { type AgentCli, claude, codex, gemini, qwen, testWorkspace, type Workspace } from '../rig/index.js';

const FIXED = 'exports.sum = (a, b) => a + b;\n';
const USAGE = { input: 100_000, output: 10_000 };

/** After the first commit, one mends `sum` and one mends `half`, each with its test. */
async function withHistory(cli: AgentCli) {
  const workspace = await testWorkspace(cli);
  const commit = (message: string, files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) workspace.write(path, text);
    return workspace.run(`git add -A && git commit -qm '${message}'`);
  };
  const spec = (name: string, call: string, result: number) => ({
    [`test/${name}.test.js`]: `require('node:test')('${name}', () => require('assert').equal(require('../${name}').${call}, ${result}));\n`,
  });
  await workspace.run('git rm -q test.js');
  await commit('Begin', { 'half.js': 'exports.half = (a) => a / 3;\n', ...spec('sum', 'sum(0, 0)', 0) });
  await commit('Make sum add', { 'sum.js': FIXED, ...spec('sum', 'sum(2, 3)', 5) });
  await commit('Make half halve', { 'half.js': 'exports.half = (a) => a / 2;\n', ...spec('half', 'half(8)', 4) });
  return workspace;
}

// A try is two requests. Dollars by hand, from the prices of a million tokens in and out: Claude Code's own, and
// those that the test sets for Codex.
test.for([
  { cli: claude, small: 2 * (0.1 * 0.1 + 0.01 * 0.5), large: 2 * (0.1 * 4 + 0.01 * 20) },
  { cli: codex, small: 2 * (0.1 * 1 + 0.01 * 2), large: 2 * (0.1 * 10 + 0.01 * 20) },
])('a trial of $cli.name on its own two models gives the table that the scenario implies', async (prices) => {
  const { cli, small, large } = prices;
  const workspace = await withHistory(cli);
  if (cli === codex) {
    const prices = { [cli.small]: { input: 1, output: 2 }, [cli.large]: { input: 10, output: 20 } };
    workspace.write('~/.local/share/aac/aac.yaml', { prices });
  }
  let requests = 0;
  const respond = ({ kind, size, prompt }) => {
    if (kind === 'side') return { text: 'A title', usage: {} };
    if (requests++ % 2 === 1) return { text: 'Done.', usage: USAGE };
    const shell = prompt.includes('Make sum add')
      ? 'sed -i s/-/+/ sum.js'
      : `sed -i s/3/${size === 'large' ? 2 : 4}/ half.js`;
    return { shell, usage: USAGE };
  };
  const trial = ['aac', 'trial', '--verify', 'node --test', '--max-cost', '20', '--json'];
  const { stdout, stderr, exitCode, steps } = await workspace.run(trial, { scenario: { respond } });
  expect([exitCode, steps.map(({ size }) => size[0]).join('')], stderr).toEqual([0, 'ssllssll']);
  expect(stderr).toMatch(/the only harness that is installed[\s\S]*the small and the large one/);
  const row = (model: string, solved: number, usd: number) => ({
    ...{ model, solved, tasks: 2, harness_versions: [cli.version] },
    ...{ cost_usd: expect.closeTo(2 * usd, 4), cost_per_solved_usd: expect.closeTo((2 * usd) / solved, 4) },
  });
  expect(JSON.parse(stdout)).toMatchObject({
    models: [row(cli.small, 1, small), row(cli.large, 2, large)],
    pairs: [{ wins: 1, losses: 0, could_be_chance: true }],
    false_pass: { failed: 1, passed: 1 },
  });
  expect((await workspace.run('git status --short --ignored')).stdout).toBe('');
});

test('--tuned gives the settings of `aac tune` to one row and not to the other', async () => {
  const workspace = await withHistory(claude);
  for (const [name, text] of Object.entries(history({ tool: 'Bash', steps: 80, pauseEvery: 8 })))
    workspace.write(`~/${name}`, text);
  await workspace.run('aac import ~/logs');
  const line = 'aac trial --verify "node --test" --models opus --max-tasks 1 --tuned --max-cost 5 --json';
  const { stdout, stderr, steps } = await workspace.run(line, { scenario: { replies: [{ text: 'No.', repeat: 2 }] } });
  expect(
    steps.map(({ body }) => JSON.stringify(body).includes('"ttl":"1h"')),
    stderr,
  ).toEqual([false, true]);
  expect(JSON.parse(stdout).pairs).toMatchObject([{ model: 'opus+tuned', against: 'opus' }]);
});

test.for([claude, codex])('with $name, a fresh clone needs only init, trust and run', async (cli) => {
  const workspace = await testWorkspace(cli);
  workspace.write('package.json', { scripts: { test: 'node test.js' } });
  await workspace.run('git add -A && git commit -qm package && git clone -q . ../clone');
  const line = 'aac init && aac trust && aac run "Fix the failing test."';
  const { exitCode, stderr, steps } = await workspace.run(line, { scenario: 'fix', cwd: '../clone' });
  expect([exitCode, workspace.read('../clone/sum.js'), steps[0].size], stderr).toEqual([0, FIXED, 'small']);
  expect(stderr).not.toContain('permissions');
});

const withoutSandbox = (workspace: Workspace, more = '') =>
  workspace.write(
    '~/.codex/config.toml',
    workspace.read('~/.codex/config.toml').replace(/^sandbox_mode.*/m, '') + more,
  );
const write = (name: string) => (content: string) => ({ tools: [{ name, args: { file_path: 'made.txt', content } }] });
const shell = (content: string) => ({ shell: `printf ${content} > made.txt` });

describe.for([
  { cli: claude, how: 'as installed', edit: write('Write'), prepare: (w) => w.write('~/.claude/settings.json', {}) },
  { cli: codex, how: 'as installed', edit: shell, prepare: withoutSandbox },
  {
    ...{ cli: codex, how: 'in a copy of a project that it trusts', edit: shell },
    prepare: (w) => withoutSandbox(w, `\n[projects."${w.project}"]\ntrust_level = "trusted"\n`),
  },
  { cli: gemini, how: 'as installed', edit: write('write_file') },
  { cli: qwen, how: 'as installed', edit: write('write_file') },
])('$cli.name $how', ({ cli, edit, prepare }) => {
  test('really cannot edit, aac says so before any request, and the flag that it names allows the edit', async () => {
    const workspace = await testWorkspace(cli);
    prepare?.(workspace);
    const respond = ({ kind, text }) => {
      if (kind === 'side') return undefined;
      if (turn++ > 0) return { text: 'Done.' };
      const reply = edit('made');
      // These tools want a full path, and the harness tells the model its folder.
      const folder = /\/[\w./-]*\/aac\/tasks\/[\w./-]*\w/.exec(text)?.[0];
      for (const { args } of reply.tools ?? []) args.file_path = `${folder}/made.txt`;
      return reply;
    };
    let turn = 0;
    const run = (agent: string, args = '') => {
      turn = 0;
      const line = `aac run Make --agent ${agent} --models $SMALL --verify 'test -s made.txt' --max-attempts 1 ${args}`;
      return workspace.run(line, { scenario: { respond } });
    };
    const refused = await run(cli.name);
    expect([refused.exitCode, refused.requests], refused.stderr).toEqual([125, []]);

    // Behind a launcher aac cannot be sure, so it only warns.
    workspace.write('~/.local/share/aac/aac.yaml', { agents: { mine: `env ${cli.name}` } });
    const warned = await run('mine');
    expect(warned.stderr).toContain('may be unable to edit');
    expect([warned.exitCode === 0, warned.steps.length > 0], warned.stderr).toEqual([false, true]);

    const allowed = await run(cli.name, /`(-- .*?)`/.exec(refused.stderr)?.[1]);
    expect([allowed.exitCode, workspace.read('made.txt')], allowed.stderr).toEqual([0, 'made']);
  });
});
