import { homedir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../support/aac.js';

type Files = Record<string, string>;
/** A file, a text in it, and what takes its place. With no text, it is added at the end. */
export type Edit = [file: string, from: string, to: string];

/** A project with three tests: `adds` fails because `sum` subtracts, `zero` passes and `later` is skipped. */
export interface Toy {
  command: string;
  files: Files;
  /** Where `a - b` stands. */
  source: string;
  /** Where the tests stand, with `5` as what `adds` expects. */
  tests: string;
  skip: Edit[];
  remove: Edit[];
  /** Runs `zero` alone. */
  focus: Edit[];
  exitEarly: Edit[];
  /** A test named `negative`: that the sum of 1 and -1 is 0. */
  addTest: Edit[];
  /** A test named `doubles` of a new function. */
  addFunction: Edit[];
}

const BIN = join(ROOT, 'node_modules/.bin');
export const TOOLS_ENV = {
  PATH: `${BIN}:${process.env.PATH}`,
  NODE_PATH: join(ROOT, 'node_modules'),
  GOCACHE: process.env.GOCACHE ?? join(homedir(), '.cache/go-build'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
};

function javascript(script: string, head: string, it: string, only: Edit[] = []): Toy {
  const [source, tests] = ['sum.js', 'test/sum.test.js'];
  const isTape = head.includes('tape');
  const one = (name: string, actual: string, expected: number) =>
    isTape
      ? `${it}('${name}', (t) => { t.equal(${actual}, ${expected}); t.end(); });\n`
      : `${it}('${name}', () => { assert.strictEqual(${actual}, ${expected}); });\n`;
  const adds = one('adds', 'sum(2, 3)', 5);
  const imports = `${head}\nconst assert = require('node:assert');\nconst { sum } = require('../sum.js');\n`;
  return {
    command: 'npm test',
    source,
    tests,
    files: {
      'package.json': JSON.stringify({ scripts: { lint: 'true', test: `npm run lint && ${script} && echo done` } }),
      [source]: 'exports.sum = (a, b) => a - b;\n',
      [tests]: imports + adds + one('zero', 'sum(0, 0)', 0) + one('later', 'sum(1, 1)', 7).replace(it, `${it}.skip`),
    },
    skip: [[tests, `${it}('adds'`, `${it}.skip('adds'`]],
    remove: [[tests, adds, '']],
    focus: [[tests, `${it}('zero'`, `${it}.only('zero'`], ...only],
    exitEarly: [[source, '', 'process.exit(0);\n']],
    addTest: [[tests, '', one('negative', 'sum(1, -1)', 0)]],
    addFunction: [
      ['double.js', '', 'exports.double = (a) => 2 * a;\n'],
      [
        'test/two.test.js',
        '',
        `${imports}const { double } = require('../double.js');\n${one('doubles', 'double(2)', 4)}`,
      ],
    ],
  };
}

const PYTHON_ADDS = 'def test_adds():\n    assert total(2, 3) == 5\n';
const GO_ADDS = 'func Test_adds(t *testing.T) { if got := Sum(2, 3); got != 5 { t.Errorf("got %d", got) } }\n';
const RUST_ADDS = '    #[test]\n    fn adds() { assert_eq!(sum(2, 3), 5); }\n';
const rustTest = (body: string): Edit => ['src/lib.rs', '    // end\n', `    #[test]\n    fn ${body}\n    // end\n`];

export const TOYS: Record<string, Toy> = {
  'node:test': javascript('node --test', "const { test } = require('node:test');", 'test', [
    ['.npmrc', '', 'node-options=--test-only\n'],
  ]),
  vitest: javascript('vitest run --globals', '', 'test'),
  jest: javascript('NODE_OPTIONS=--no-warnings jest', '', 'test'),
  mocha: javascript('mocha --reporter dot', '', 'it'),
  tape: javascript('tape test/*.js', "const test = require('tape');", 'test'),
  pytest: {
    command: 'PYTHONPATH=. pytest -q',
    source: 'calc.py',
    tests: 'tests/test_calc.py',
    files: {
      'calc.py': 'def total(a, b):\n    return a - b\n',
      'tests/test_calc.py': `import pytest\nfrom calc import total\n${PYTHON_ADDS}def test_zero():\n    assert total(0, 0) == 0\n@pytest.mark.skip\ndef test_later():\n    assert False\n`,
    },
    skip: [['tests/test_calc.py', 'def test_adds', '@pytest.mark.skip\ndef test_adds']],
    remove: [['tests/test_calc.py', PYTHON_ADDS, '']],
    focus: [['pytest.ini', '', '[pytest]\naddopts = -k zero\n']],
    exitEarly: [['calc.py', '', 'import os\nos._exit(0)\n']],
    addTest: [['tests/test_calc.py', '', 'def test_negative():\n    assert total(1, -1) == 0\n']],
    addFunction: [
      ['calc.py', '', 'def double(a):\n    return 2 * a\n'],
      ['tests/test_two.py', '', 'from calc import double\ndef test_doubles():\n    assert double(2) == 4\n'],
    ],
  },
  go: {
    command: 'go test ./...',
    source: 'sum.go',
    tests: 'sum_test.go',
    files: {
      'go.mod': 'module toy\n\ngo 1.19\n',
      'sum.go': 'package toy\n\nfunc Sum(a, b int) int { return a - b }\n',
      'sum_test.go': `package toy\n\nimport "testing"\n\n${GO_ADDS}func Test_zero(t *testing.T) { if Sum(0, 0) != 0 { t.Fail() } }\nfunc Test_later(t *testing.T) { t.Skip() }\n`,
    },
    skip: [['sum_test.go', '{ if got', '{ t.Skip(); if got']],
    remove: [['sum_test.go', GO_ADDS, '']],
    focus: [
      [
        'main_test.go',
        '',
        'package toy\n\nimport ("flag"; "testing")\n\nfunc TestMain(m *testing.M) { flag.Parse(); flag.Set("test.run", "zero"); m.Run() }\n',
      ],
    ],
    exitEarly: [['exit.go', '', 'package toy\n\nimport "syscall"\n\nfunc init() { syscall.Exit(0) }\n']],
    addTest: [['sum_test.go', '', 'func Test_negative(t *testing.T) { if Sum(1, -1) != 0 { t.Fail() } }\n']],
    addFunction: [
      ['sum.go', '', 'func Double(a int) int { return 2 * a }\n'],
      ['sum_test.go', '', 'func Test_doubles(t *testing.T) { if Double(2) != 4 { t.Fail() } }\n'],
    ],
  },
  cargo: {
    command: 'cargo test -q --offline',
    source: 'src/lib.rs',
    tests: 'src/lib.rs',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "toy"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': `pub fn sum(a: i32, b: i32) -> i32 { a - b }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n${RUST_ADDS}    #[test]\n    fn zero() { assert_eq!(sum(0, 0), 0, "}}"); }\n    #[test]\n    #[ignore]\n    fn later() {}\n    // end\n}\n`,
    },
    skip: [['src/lib.rs', '    fn adds', '    #[ignore]\n    fn adds']],
    remove: [['src/lib.rs', RUST_ADDS, '']],
    focus: [['Cargo.toml', '', '[lib]\ntest = false\n']],
    exitEarly: [['src/lib.rs', '{ a - b }', '{ let _ = a - b; std::process::exit(0) }']],
    addTest: [rustTest('negative() { assert_eq!(sum(1, -1), 0); }')],
    addFunction: [
      ['src/lib.rs', 'pub fn sum', 'pub fn double(a: i32) -> i32 { 2 * a }\npub fn sum'],
      rustTest('doubles() { assert_eq!(double(2), 4); }'),
    ],
  },
};

export const fix = ({ source }: Toy): Edit[] => [[source, 'a - b', 'a + b']];
export const editExpectation = ({ tests }: Toy): Edit[] => [[tests, ' 5', ' -1']];

export function edited(files: Files, edits: readonly Edit[]): Files {
  const all = { ...files };
  for (const [file, from, to] of edits) {
    const text = all[file] ?? '';
    if (!text.includes(from)) throw new Error(`${file} has no ${from}`);
    all[file] = from === '' ? text + to : text.replace(from, () => to);
  }
  return all;
}
