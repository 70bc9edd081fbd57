import { expect, test } from 'vitest';
import { parseLines } from '../../support/aac.js';
import { FIX, FIXED, SMALL_USD } from '../project.js';
import { graphProject, obeys, stage, states, writes } from './stages.js';

test('a stage starts from the merged work of its needs, in whatever order the file lists them', async () => {
  const p = graphProject({ small: [obeys('true', { text: 'Use semicolons.' })] });
  const before = p.files();
  const { exitCode, summary, stderr } = await p.graph(
    [
      { id: 'docs', run: 'cat api ui > docs', needs: ['api', 'ui'] },
      { ...writes('api'), needs: 'plan' },
      { ...writes('ui'), needs: ['plan'] },
      { id: 'plan', ask: 'do: touch stray' },
    ],
    ['--jobs', '2'],
  );
  expect([exitCode, p.files()], stderr).toEqual([0, before]);
  const branch = `aac/${summary.run.slice(0, 8)}-docs`;
  expect([stage(summary, 'docs').branch, p.filesOn(branch)]).toEqual([branch, ['api', 'docs', 'ui']]);
  expect(p.filesOn(stage(summary, 'ui').branch)).toEqual(['ui']);
  expect(p.calls().map(({ prompt }) => prompt.includes('Use semicolons.'))).toEqual([false, true, true]);
  expect(summary.cost.usd).toBeCloseTo(3 * SMALL_USD, 9);
  expect(stderr).toContain(`take all that passed with: git merge ${branch}\n`);
  p.sh(`git merge ${stage(summary, 'api').branch}; git merge ${branch}`);
  expect(p.read('docs')).toBe('api\nui\n');

  const id = summary.run.slice(0, 8);
  expect((await p.run(['status', id])).stdout).toMatch(new RegExp(`^docs +passed .*${branch}`, 'm'));
  const replayed = parseLines((await p.run(['replay', id, '--json'])).stdout);
  expect(replayed.map(({ differences }) => differences)).toEqual([[], [], []]);
  const explained = await p.json(['explain', id]);
  expect(new Set(explained.decisions.map((decision) => decision.stage))).toEqual(new Set(['plan', 'api', 'ui']));
});

test('a failed stage holds back only what needs it, and its branch says so', async () => {
  const p = graphProject();
  const stages = [writes('a', [], { verify: 'false' }), writes('b', ['a']), writes('c')];
  const { exitCode, summary, stderr } = await p.graph(stages, ['--repairs', '0']);
  expect([exitCode, states(summary)]).toEqual([1, { a: 'failed', b: 'held_back', c: 'passed' }]);
  expect([stage(summary, 'a').branch, summary.resume_command]).toEqual([
    `aac/${summary.run.slice(0, 8)}-a-failed`,
    undefined,
  ]);
  expect(stderr).toContain('b: held back by a');
  expect(stderr).not.toContain('aac: completed');
  expect((await p.run(['status'])).stdout).toContain('failed its check');
});

test('a conflict is work for the ladder, which must pass the checks of both sides', async () => {
  const p = graphProject({ small: [obeys('echo left > both')], large: [obeys("printf 'left\\nright\\n' > both")] });
  const side = (id: string) => ({ id, goal: `do: echo ${id} > both`, verify: `grep -q ${id} both` });
  const after = (id: string) => ({ id, run: `cp both ${id}`, needs: ['left', 'right'] });
  const { exitCode, summary, stderr } = await p.graph(
    [side('left'), side('right'), after('x'), after('y')],
    ['--repairs', '0'],
  );
  expect([exitCode, stage(summary, 'left+right').verdicts], stderr).toEqual([0, ['FAIL', 'PASS']]);
  expect(p.sh(`git show ${stage(summary, 'y').branch}:y`)).toBe('left\nright\n');
  expect(p.calls()).toHaveLength(4);
});

test('a merge keeps the protections of its sides, and uncommitted work stays off its branch', async () => {
  const p = graphProject({ small: [obeys('touch guarded')], large: [obeys('echo kept > sum.js')] });
  p.write('mine', 'uncommitted\n');
  const removes = { id: 'a', goal: 'do: rm sum.js', verify: 'test -e mine', protect: 'guarded' };
  const stages = [removes, { id: 'b', run: 'echo b > sum.js' }, writes('c', [], { needs: ['a', 'b'] })];
  const { exitCode, summary, stderr } = await p.graph(stages, ['--repairs', '0']);
  expect([exitCode, stage(summary, 'a+b').verdicts], stderr).toEqual([0, ['FAIL', 'PASS']]);
  expect(stderr).toContain('protected files were changed: guarded');
  expect(p.filesOn(stage(summary, 'c').branch)).toEqual(['c', 'sum.js']);
});

test('a conflict with no agent to mend it says so', async () => {
  const p = graphProject();
  const file = p.write(p.outside('run.yaml'), '- run: echo 1 > a\n- run: echo 2 > a\n- {run: cat a, needs: [1, 2]}\n');
  const { exitCode, stderr } = await p.raw(['--tasks', file]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no agent to mend it')]);
});

test('changes that merge as text but break a check are mended too', async () => {
  const p = graphProject({ small: [obeys('echo x > peace')] });
  const a = writes('a', [], { verify: 'test -e a && { test ! -e b || test -e peace; }' });
  const { exitCode, summary } = await p.graph([a, writes('b'), writes('c', ['a', 'b'])]);
  expect([exitCode, p.filesOn(stage(summary, 'c').branch)]).toEqual([0, ['a', 'b', 'c', 'peace']]);
});

test("a stage's own limit stops only that stage, and a resume can raise it", async () => {
  const p = graphProject({ small: [obeys('echo a > a', { steps: 3 })] });
  const slow = writes('a', [], { goal: 'do: true', limits: { max_steps: 2 } });
  const { exitCode, summary } = await p.graph([slow, writes('b')]);
  expect([exitCode, states(summary), stage(summary, 'a').steps]).toEqual([124, { a: 'unfinished', b: 'passed' }, 2]);
  expect((await p.resume('--max-steps', '20')).exitCode).toBe(0);
});

test('a tool outside the scope fails the attempt of an agent that cannot be held', async () => {
  const p = graphProject();
  const stages = [writes('a', [], { tools: ['read', 'edit'] }), writes('b', [], { tools: 'shell' })];
  const { summary } = await p.graph(stages, ['--repairs', '0']);
  expect(states(summary)).toEqual({ a: 'failed', b: 'passed' });
  expect(JSON.stringify(stage(summary, 'a').attempts)).toContain('only read, edit may be used');
});

test('a file of commands needs no agent', async () => {
  const p = graphProject();
  const { exitCode, summary } = await p.raw(['--tasks', p.write(p.outside('run.yaml'), '- run: echo hello; exit 3\n')]);
  expect([exitCode, summary.tasks[0].summary.detail]).toEqual([1, '`echo hello; exit 3` failed (exit 3): hello']);
});

test('a question stops the climb, and --answer replies in the same conversation', async () => {
  const p = graphProject({
    small: [{ text: 'Stripe or Adyen?' }, { ...FIX, text: 'Run the migration by hand.' }],
    large: [FIX],
  });
  const asked = await p.task();
  expect([asked.exitCode, p.calls().length]).toEqual([1, 1]);
  expect(asked.stderr).toMatch(/Stripe or Adyen\?.*--resume \w+ --answer/s);
  const { exitCode, stderr } = await p.resume('--answer', 'Stripe', '--report', p.outside('pr.md'));
  expect([exitCode, p.read('sum.js'), p.calls()[1].resumed]).toEqual([0, FIXED, 'small-0']);
  expect([p.calls()[1].prompt, stderr]).toEqual([
    expect.stringContaining('Stripe'),
    expect.stringContaining('Run the migration by hand.'),
  ]);
  const report = p.read(p.outside('pr.md'));
  expect(report).toMatch(/## Goal.*Fix the failing test.*- Proof: .*- Cost: ~\$0\.003.*\| 2 \| small \|/s);
  expect((await p.run(['status', asked.summary.task, '--markdown'])).stdout).toBe(report);
});
