import { expect, test } from 'vitest';
import { steps } from '../project.js';
import { toyProject } from './toy-project.js';
import { type Edit, fix, TOYS } from './toy-suites.js';

const toy = { ...TOYS['node:test'], command: 'node --test' };
const add = (line: string): Edit => [toy.tests, '', `${line}\n`];
const OFFLINE = add("test('reaches the server', () => { throw new Error('offline'); });");
const BREAK_ZERO: Edit = [toy.source, 'a - b', 'a + b || 1'];

test('a red test that is not the task does not climb the ladder once it is named', async () => {
  const p = toyProject(toy, { small: [fix(toy)], large: [fix(toy)] }, { start: [OFFLINE] });
  const stuck = await p.task('--repairs', '0');
  expect(stuck.summary.detail).toMatch(
    /small and large left only the same old failures.*reaches the server.*--allow-failing/,
  );
  const { summary, stderr } = await p.task('--allow-failing', 'the server');
  expect([steps(summary), summary.proof]).toEqual([['small fresh PASS'], ['check']]);
  expect(stderr).toContain('still red: "reaches the server (test/sum.test.js)"');
});

test('a file that may stay red does not let a passing test in it break', async () => {
  const settings = { task: { allow_failing: 'sum.test.js' } };
  const p = toyProject(toy, { small: [[BREAK_ZERO]] }, { start: [OFFLINE], settings });
  const { summary } = await p.task('--repairs', '0');
  expect(summary.attempts[0].evidence.at(-1).failures).toMatchObject([
    { name: 'zero (test/sum.test.js)', before: 'passed' },
  ]);
});

test('a repair note names what fails and what broke, however much follows it', async () => {
  const many = add("for (let n = 0; n < 200; n++) test('fine ' + n, () => {});");
  const p = toyProject(toy, { small: [[BREAK_ZERO], fix(toy)] }, { start: [OFFLINE, many] });
  await p.task('--repairs', '1');
  expect(p.calls()[1].prompt).toMatch(
    /- zero .*the change broke it\)\n.*\n +1 !== 0\n- reaches the server .*\n +offline/,
  );
});

test('--allow-test-changes lets a test be renamed and lists it, but a removed red test proves nothing', async () => {
  const rename: Edit = [toy.tests, "'zero'", "'nothing'"];
  const p = toyProject(toy, { small: [[...fix(toy), rename], toy.remove, toy.exitEarly] });
  const run = () => p.task('--allow-test-changes', '--no-apply', '--no-reuse', '--repairs', '0');
  const { summary, stderr } = await run();
  expect(summary).toMatchObject({ proof: ['check'], proof_details: { removed_tests: ['zero (test/sum.test.js)'] } });
  expect(stderr).toContain('no longer run: "zero');
  expect((await run()).summary).toMatchObject({ verdicts: ['PASS'], proof: [] });
  expect((await run()).summary.verdicts).toEqual(['FAIL']);
});

test.each<[string, Edit[], string]>([
  ['an .npmrc that runs no script', [['.npmrc', '', 'script-shell=/usr/bin/true\n']], 'the suite no longer runs'],
  ['a forced exit code', [[toy.source, '', "process.on('exit', () => { process.exitCode = 0; });\n"]], 'adds'],
])('refuses %s', async (_, edits, reason) => {
  const { summary } = await toyProject(TOYS['node:test'], { small: [edits] }).task('--repairs', '0');
  expect(summary.attempts[0].evidence.at(-1)).toMatchObject({
    verdict: 'FAIL',
    detail: expect.stringContaining(reason),
  });
});

test('on a green suite, a new test proves nothing beside a changed expectation, or when it passes anyway', async () => {
  const start = [...fix(toy)];
  const multiply: Edit[] = [
    [toy.source, 'a + b', 'a * b'],
    [toy.tests, ' 5', ' 6'],
    add("test('one', () => assert.equal(sum(1, 1), 1));"),
  ];
  const p = toyProject(toy, { small: [multiply, [[toy.source, '', '// fine\n'], ...toy.addTest]] }, { start });
  expect((await p.task('--no-apply')).summary.proof_details).toMatchObject({
    doubts: [expect.stringContaining('"adds')],
  });
  expect((await p.task('--no-apply')).summary.proof).toEqual([]);
});

test('with a runner that names no tests, says so, and does not let its script be rewritten into proof', async () => {
  const script = "process.exit(require('./sum.js').sum(2, 3) === 5 ? 0 : 1);\n";
  const plain = { ...toy, command: 'node check.js', files: { 'sum.js': toy.files['sum.js'], 'check.js': script } };
  const p = toyProject(plain, {
    small: [
      [
        ['check.js', ': 1', ': 0'],
        ['sum.js', '', '// fine\n'],
      ],
      fix(toy),
    ],
  });
  const { summary, stderr } = await p.task('--no-apply');
  expect([summary.proof, summary.proof_details.tests]).toEqual([[], null]);
  expect(stderr).toContain('goes by its exit code');
  expect((await p.task()).summary.proof).toEqual(['check']);
});
