import { describe, expect, test } from 'vitest';
import { claude, codex, type Scenario, testWorkspace, totalUsage, type Workspace } from '../rig/index.js';

const [BROKEN, FIXED] = ['exports.sum = (a, b) => a - b;\n', 'exports.sum = (a, b) => a + b;\n'];
const does = (shell: string, text = 'Done.') => [{ shell }, { text }];
const sign = (to: string) => does(`sed -i "s/a [-*] b/a ${to} b/" sum.js`);
const assertion = (a: number, b: number) =>
  `require('node:test')('${a} and ${b}', () => require('assert').equal(require('./sum.js').sum(${a}, ${b}), ${a + b}));`;

async function aac(workspace: Workspace, args: string[], scenario: Scenario = {}) {
  const result = await workspace.run(['aac', ...args, '--json'], { scenario });
  expect(result.stdout, result.stderr).not.toBe('');
  const summary = JSON.parse(result.stdout);
  return { ...result, summary, stage: (name: string) => summary.tasks.find((row) => row.name === name).summary };
}

describe.each([claude, codex])('$name', (cli) => {
  const workflow = (name: string, check = 'node test.js') => [
    ...['run', 'Make sum add.', '--workflow', name, '--verify', check],
    ...['--agent', cli.name, '--models', `${cli.small},${cli.large}`],
  ];

  test('test-first: the new test catches a wrong patch that passes the old suite', async () => {
    const workspace = await testWorkspace(cli);
    workspace.write('test.js', assertion(0, 0));
    const { exitCode, stderr, summary, stage, steps, requests } = await aac(
      workspace,
      workflow('test-first', 'node --test'),
      {
        large: does(`echo "${assertion(2, 3)}" > sum.test.js`),
        small: [...sign('*'), ...sign('+')],
      },
    );
    expect([stage('test').verdicts, stage('fix').verdicts], stderr).toEqual([['PASS'], ['FAIL', 'PASS']]);
    expect(stage('fix').attempts[0].evidence.flatMap(({ failures = [] }) => failures)).toMatchObject([
      { name: expect.stringContaining('2 and 3') },
    ]);
    expect(steps.map(({ size }) => size)).toEqual(['large', 'large', 'small', 'small', 'small', 'small']);
    expect([exitCode, workspace.read('sum.js'), workspace.read('sum.test.js')]).toEqual([
      0,
      FIXED,
      `${assertion(2, 3)}\n`,
    ]);
    expect(summary.tokens).toMatchObject({ ...totalUsage(requests), complete: true });
  });

  test('plan: a rejected plan is written anew, and the approved one is built', async () => {
    const workspace = await testWorkspace(cli);
    const resume = (scenario?: Scenario) => aac(workspace, ['run', '--resume', 'last'], scenario);
    expect((await aac(workspace, workflow('plan'), { large: [{ text: 'Rewrite it all.' }] })).exitCode).toBe(75);
    await aac(workspace, ['approve', 'last', '--reject', 'Too much.']);
    const again = await resume({ large: [{ text: 'Swap the sign.' }] });
    expect([again.exitCode, again.steps[0].text]).toEqual([75, expect.stringMatching(/Rewrite it all.*Too much/s)]);
    await aac(workspace, ['approve', 'last']);
    const built = await resume({ small: sign('+') });
    expect([built.exitCode, built.steps[0].text, workspace.read('sum.js')]).toEqual([
      75,
      expect.stringContaining('Swap the sign.'),
      BROKEN,
    ]);
    await aac(workspace, ['approve', 'last']);
    const { exitCode, requests } = await resume();
    expect([exitCode, requests, workspace.read('sum.js')]).toEqual([0, [], FIXED]);
  });

  test('explore: the round that measures best is kept', async () => {
    const workspace = await testWorkspace(cli);
    workspace.write('sum.js', FIXED);
    workspace.write('size', '10\n');
    const flags = ['--measure', 'cat size', '--rounds', '2', '--no-review'];
    const small = [...does('echo 4 > size', 'I tried four.'), ...does('echo 6 > size')];
    const { exitCode, stderr, steps } = await aac(workspace, [...workflow('explore'), ...flags], { small });
    expect([exitCode, workspace.read('size'), steps[2].text], stderr).toEqual([
      0,
      '4\n',
      expect.stringContaining('I tried four.'),
    ]);
  });

  test('split: the proposed stages are worked through', async () => {
    const workspace = await testWorkspace(cli);
    const proposal = '```yaml\n- {id: note, goal: Write a note, needs: [fix]}\n- {id: fix, goal: Swap the sign}\n```';
    const scenario = { large: [{ text: proposal }], small: [...sign('+'), ...does('echo adds > NOTE')] };
    const { exitCode, stderr } = await aac(workspace, workflow('split'), scenario);
    expect([exitCode, workspace.read('sum.js'), workspace.read('NOTE')], stderr).toEqual([0, FIXED, 'adds\n']);
  });

  test("a tool outside a stage's scope is denied before it runs", async () => {
    const workspace = await testWorkspace(cli);
    workspace.write('tasks.json', [{ id: 'look', ask: 'What does sum do?', tools: ['read'] }]);
    const args = ['run', '--tasks', 'tasks.json', '--agent', cli.name, '--models', cli.small];
    const { exitCode, stderr, steps } = await aac(workspace, args, {
      small: does('touch ran; echo "it" "ran"', 'It subtracts.'),
    });
    expect([exitCode, steps[1].text], stderr).toEqual([0, expect.stringContaining('is not permitted in this run')]);
    expect(steps[1].text).not.toContain('it ran');
  });
});
