import { expect, test } from 'vitest';
import { lostTests } from '../../../src/tasks/test-results/compare.js';
import { readCargoTest } from '../../../src/tasks/test-results/formats/cargo-test.js';
import { readGoTest } from '../../../src/tasks/test-results/formats/go-test.js';
import { readJunit } from '../../../src/tasks/test-results/formats/junit.js';
import { readTap } from '../../../src/tasks/test-results/formats/tap.js';
import { type TestResult, wholeSuite } from '../../../src/tasks/test-results/test-result.js';

const brief = (tests: TestResult[]) => tests.map(({ name, status }) => `${status} ${name}`);

test.each([
  [
    'a plan first, and comments',
    '1..3\nok 1 a\nnot ok 2 b\n# why\nok 3 c # skip',
    ['passed a', 'failed b', 'skipped c'],
  ],
  ['two streams with no version', 'ok 1 a\n1..1\nnot ok 1 b\n1..1', ['passed a', 'failed b']],
  ['CRLF and a to-do', 'TAP version 14\r\n1..2\r\nok 1 - a\r\nnot ok 2 - b # TODO\r\n', ['passed a', 'skipped b']],
  [
    'subtests',
    'TAP version 14\n# Subtest: g\n    ok 1 - a\n    not ok 2 - b\n    1..2\nnot ok 1 - g\n1..1',
    ['passed g > a', 'failed g > b'],
  ],
  ['a heading that is not tape’s', 'TAP version 13\n# all\nok 1 a\nok 2 b\n1..2', ['passed a', 'passed b']],
  [
    'tape, cut short',
    'TAP version 13\n# a\nok 1 x\nnot ok 2 x\nok 3 x\n# SKIP b\n# c\nok 4 x',
    ['failed a', 'skipped b', 'passed c'],
  ],
  ['words that only look like it', 'ok then\nnot ok at all', []],
])('reads TAP with %s', (_, text, expected) => {
  expect(brief(readTap(text).flat())).toEqual(expected);
});

test('reads JUnit with nested suites, and takes broken XML for no report', async () => {
  const cases =
    '<testcase name="007"/><testcase name="b"><failure message="1 &lt; 2"/></testcase><testcase name="c"><skipped/></testcase>';
  const [tests] = await readJunit(
    `noise<testsuites><testsuite name="g">${cases}</testsuite></testsuites>`,
    () => undefined,
  );
  expect([brief(tests), tests[1].message]).toEqual([['passed g > 007', 'failed g > b', 'skipped g > c'], '1 < 2']);
  expect(await readJunit('<testsuite><testcase></testsuite>', () => undefined)).toEqual([]);
});

test('reads Go’s interleaved JSON, and blames a subtest and not its parent', () => {
  const lines = [
    ['p', '=== RUN   TestA/x'],
    ['q', '--- PASS: TestA (0.00s)'],
    ['p', '    a_test.go:9: got 1'],
    ['q', 'ok  \tq\t0.1s'],
    ['p', '--- FAIL: TestA (0.00s)'],
    ['p', '    --- FAIL: TestA/x (0.00s)'],
    ['p', 'FAIL\tp\t0.1s'],
  ].map(([Package, text]) => JSON.stringify({ Action: 'output', Package, Output: `${text}\n` }));
  expect(readGoTest([...lines, 'FAIL\tr [build failed]'].join('\n'), 'undefined: X')).toMatchObject([
    { suite: 'p', name: 'TestA', status: 'passed' },
    { suite: 'p', name: 'TestA/x', status: 'failed', file: 'a_test.go', message: 'a_test.go:9: got 1' },
    { suite: 'q', name: 'TestA', status: 'passed' },
    { suite: 'r', isWhole: true, message: 'undefined: X' },
  ]);
});

test('tells cargo’s binaries apart, and names a doctest without its line', () => {
  const binary = (line: string) => `running 1 test\n${line}\n\ntest result: ok.\n`;
  const output = ['test a ... ok', 'test a ... noise\nFAILED', 'test src/lib.rs - f (line 3) ... ok']
    .map(binary)
    .join('');
  const errors =
    '     Running unittests src/lib.rs (target/deps/toy-1f)\n     Running tests/b.rs (target/deps/b-2e)\n   Doc-tests toy\n';
  expect(readCargoTest(output, errors).map(({ name, file, status }) => [name, file, status])).toEqual([
    ['a', 'src/lib.rs', 'passed'],
    ['a', 'tests/b.rs', 'failed'],
    ['src/lib.rs - f', 'src/lib.rs', 'passed'],
  ]);
});

const ran = (name: string, status: TestResult['status'] = 'passed'): TestResult => ({ name, suite: 'f', status });

test.each([
  ['one of two with the same name', [ran('a'), ran('a')], [ran('a')], false, ['a']],
  ['a test that was skipped already', [ran('a', 'skipped')], [], false, []],
  ['a name with the time in it', [ran('at 1767225600000')], [ran('at 1767225600999')], true, []],
  ['a name made from the code', [ran('is -1')], [ran('is 5')], false, []],
  ['a new name in an edited file', [ran('a')], [ran('b')], true, ['a']],
  ['a skip behind a new name', [ran('a')], [ran('a', 'skipped'), ran('b')], false, ['a']],
  ['a file that loads at last', [wholeSuite('f', 'failed')], [ran('a')], false, []],
  ['a file that loads and runs nothing', [wholeSuite('f', 'failed')], [ran('a', 'skipped')], false, ['f']],
])('finds what is lost with %s', (_, before, after, isEdited, lost) => {
  expect(lostTests(before, after, () => !isEdited).map(({ name }) => name)).toEqual(lost);
});
