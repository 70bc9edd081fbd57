import { expect, test } from 'vitest';
import { BROKEN, FIX, FIXED, GOAL, LARGE_USD, SMALL_USD, WRONG } from '../project.js';
import { graphProject, obeys, stage, states } from './stages.js';

const assertion = (a: number, b: number) =>
  `require('node:test')('${a} and ${b}', () => require('assert').equal(require('./sum.js').sum(${a}, ${b}), ${a + b}));`;
const proposal = (...stages: object[]) => ({ text: `Here it is.\n\`\`\`yaml\n${JSON.stringify(stages)}\n\`\`\`` });

test('test-first: the new test catches a wrong patch that the old suite passes, and may not be changed', async () => {
  const p = graphProject({
    small: [WRONG, { shell: 'cp old.test.js new.test.js' }],
    large: [
      { shell: 'echo "// nothing" >> old.test.js' },
      { shell: `git checkout .; echo "${assertion(2, 3)}" > new.test.js` },
      FIX,
    ],
  });
  p.write('old.test.js', assertion(0, 0));
  p.sh('git add -A; git commit -qm tests');
  const { exitCode, summary, stderr } = await p.task([
    '--workflow',
    'test-first',
    '--verify',
    'node --test',
    '--repairs',
    '1',
  ]);
  expect([stage(summary, 'test').verdicts, stage(summary, 'fix').verdicts], stderr).toEqual([
    ['FAIL', 'PASS'],
    ['FAIL', 'FAIL', 'PASS'],
  ]);
  expect(JSON.stringify(stage(summary, 'fix').attempts[1].evidence)).toMatch(
    /protected.*new\.test\.js|new\.test\.js.*protected/,
  );
  expect([exitCode, summary.result, summary.applied, p.read('sum.js')]).toEqual([0, 'verified', true, FIXED]);
  expect(summary.cost.usd).toBeCloseTo(3 * LARGE_USD + 2 * SMALL_USD, 9);
  expect(p.sh('git status --short; git branch')).toBe(' M sum.js\n?? new.test.js\n* main\n');
  expect((await p.raw(['--undo', 'last'])).exitCode).toBe(0);
  expect(p.sh('git status --short')).toBe('');
});

test('plan: a person approves the plan and then the outcome, and only then are the files changed', async () => {
  const p = graphProject({ small: [FIX], large: [{ text: 'Swap the sign.' }] });
  const planned = await p.task(['--workflow', 'plan']);
  expect([planned.exitCode, planned.stderr]).toEqual([75, expect.stringContaining('Swap the sign.')]);
  await p.run(['approve', 'last']);
  expect([(await p.resume()).exitCode, p.read('sum.js')]).toEqual([75, BROKEN]);
  await p.run(['approve', 'last']);
  expect([(await p.resume()).exitCode, p.read('sum.js')]).toEqual([0, FIXED]);
  expect(p.calls()).toMatchObject([
    { model: 'large' },
    { model: 'small', prompt: expect.stringContaining('Swap the sign.') },
  ]);
  expect([(await p.raw(['--resume', planned.summary.run])).exitCode, p.calls().length]).toEqual([0, 2]);
});

test('explore: the best result that passes the check is kept, and later rounds hear what was tried', async () => {
  const idea = (size: number) => ({ shell: `echo ${size} > size`, text: `Idea ${size}.` });
  const p = graphProject({ small: [idea(7), idea(0), idea(5), idea(6)] });
  p.write('size', '10\n');
  const flags = ['--workflow', 'explore', '--measure', 'cat size', '--rounds', '4', '--repairs', '0'];
  const { exitCode, summary, stderr } = await p.task([...flags, '--verify', 'test "$(cat size)" -gt 0']);
  expect([exitCode, p.read('size'), stage(summary, 'explore').measured], stderr).toEqual([0, '5\n', 5]);
  expect(p.calls()[3].prompt).toMatch(/Round 1 measured 7.*Idea 7.*Round 2 did not pass.*Round 3 measured 5/s);
  expect(p.sh('git branch')).toBe(`  aac/${summary.run.slice(0, 8)}-explore-2-failed\n* main\n`);
});

test('explore: a command that prints no number costs nothing', async () => {
  const p = graphProject();
  const { exitCode, stderr } = await p.task(['--workflow', 'explore', '--measure', 'echo fast', '--verify', 'true']);
  expect([exitCode, p.calls(), stderr]).toEqual([125, [], expect.stringContaining('cannot be measured')]);
});

test('split: a failure allows one new plan for the rest, and both plans are kept', async () => {
  const first = proposal(
    { id: 'a', goal: 'do: touch a' },
    { id: 'b', goal: 'do: touch bad', needs: ['a'], models: 'small' },
  );
  const p = graphProject({ small: [obeys()], large: [first, proposal({ id: 'b', goal: 'do: test -e a && touch b' })] });
  const { exitCode, summary, stderr } = await p.task([
    '--workflow',
    'split',
    '--verify',
    'test ! -e bad',
    '--repairs',
    '0',
    '--no-review',
  ]);
  expect([exitCode, Object.keys(p.files()).sort()], stderr).toEqual([0, ['a', 'b', 'sum.js']]);
  expect(states(summary)).toMatchObject({ split: 'passed', 'split/1.b': 'failed', 'split/2.b': 'passed' });
  expect(summary.revisions.map(({ stages }) => stages)).toEqual([['split/1.a', 'split/1.b'], ['split/2.b']]);
  expect(p.calls().map(({ model }) => model)).toEqual(['large', 'small', 'small', 'large', 'small']);
});

test.each([
  [{ goal: 'x', verify: 'true' }, "`true` is not one of the user's checks"],
  [{ run: 'touch "$OUT/ran"' }, "is not one of the user's checks"],
  [{ goal: 'x', limits: { max_cost: 9 } }, "its max_cost is above the user's"],
  [{ id: 'x', goal: 'x', needs: ['x'] }, 'there is a cycle'],
])('split: the proposal %j falls back to a plain task', async (entry, problem) => {
  const p = graphProject({ small: [FIX], large: [proposal(entry)] });
  const { exitCode, summary } = await p.task(['--workflow', 'split', '--max-cost', '1']);
  expect([exitCode, p.read('sum.js'), summary.revisions[0].problem]).toEqual([
    0,
    FIXED,
    expect.stringContaining(problem),
  ]);
  expect(p.calls()[1].prompt).toContain(GOAL);
});

test("a user's workflow leaves its result on one branch under --no-apply, and puts no goal into a command", async () => {
  const p = graphProject({ small: [FIX] });
  const file = p.write(
    p.outside('mine.yaml'),
    `- {id: fix, goal: "{goal}"}\n- {id: note, run: "echo '{goal}' > note"}\n`,
  );
  const { exitCode, summary } = await p.task(['--workflow', file, '--no-apply']);
  expect([exitCode, p.read('sum.js'), p.filesOn(summary.branch)]).toEqual([0, BROKEN, ['note', 'sum.js']]);
  expect(p.sh(`git show ${summary.branch}:note; git branch | wc -l`)).toMatch(/^\{goal\}\n *2\n$/);
});
