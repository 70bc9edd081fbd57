import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runShell } from '../src/system/shell-command.js';
import { runTests } from '../src/tasks/test-results/run-tests.js';
import { type Figure, timeInTurn } from './support/figure.js';
import { AAC, inScratch, type Scratch } from './support/scratch.js';

const [FILES, TESTS, ROUNDS] = [5, 40, 7];
const BIN = fileURLToPath(new URL('../node_modules/.bin', import.meta.url));

const javascript =
  (head: string): Suite['text'] =>
  (cases) =>
    `${head}\n${cases.map((n) => `it('case ${n}', () => {});`).join('\n')}\n`;

interface Suite {
  line: string;
  file(index: number): string;
  text(cases: number[]): string;
}

const SUITES: Record<string, Suite> = {
  'node:test': {
    line: 'node --test',
    file: (n) => `test/${n}.test.js`,
    text: javascript("const { it } = require('node:test');"),
  },
  vitest: { line: 'vitest run --globals', file: (n) => `test/${n}.test.js`, text: javascript('') },
  jest: { line: 'jest', file: (n) => `test/${n}.test.js`, text: javascript('') },
  mocha: { line: 'mocha', file: (n) => `test/${n}.test.js`, text: javascript('') },
  pytest: {
    line: 'pytest',
    file: (n) => `test_${n}.py`,
    text: (cases) => cases.map((n) => `def test_${n}(): pass\n`).join(''),
  },
  go: {
    line: 'go test -count=1 ./...',
    file: (n) => `a${n}_test.go`,
    text: (cases) => `package a\nimport "testing"\n${cases.map((n) => `func Test${n}(t *testing.T) {}\n`).join('')}`,
  },
  cargo: {
    line: 'cargo test --offline',
    file: (n) => `tests/a${n}.rs`,
    text: (cases) => cases.map((n) => `#[test] fn t${n}() {}\n`).join(''),
  },
};
const MANIFESTS = {
  'package.json': '{}',
  'go.mod': 'module a\n',
  'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n',
  'src/lib.rs': '',
};

/** The tests are empty, which is the worst case: nothing hides what listening to them costs. */
export default async function measure(): Promise<Figure[]> {
  const figures = [await inScratch(async (scratch) => extraRuns(scratch))];
  for (const [name, suite] of Object.entries(SUITES))
    figures.push(await inScratch((scratch) => slowdown(scratch, name, suite)));
  return figures;
}

async function slowdown({ path }: Scratch, name: string, { line, file, text }: Suite): Promise<Figure> {
  const sources = Array.from({ length: FILES }, (_, index) => {
    const cases = Array.from({ length: TESTS }, (_, n) => index * TESTS + n);
    return [file(index), text(cases)];
  });
  for (const [relative, content] of [...Object.entries(MANIFESTS), ...sources]) {
    mkdirSync(dirname(path(relative)), { recursive: true });
    writeFileSync(path(relative), content);
  }
  const options = {
    cwd: path('.'),
    root: path('.'),
    env: { ...process.env, PATH: `${BIN}:${process.env.PATH}` },
    timeoutMs: 120_000,
  };
  const { tests, output } = await runTests(line, options);
  if (tests.length !== FILES * TESTS) throw new Error(`${name} gave ${tests.length} results: ${output}`);
  const [plain, heard] = await timeInTurn(
    ROUNDS,
    () => runShell(line, options),
    () => runTests(line, options),
  );
  const detail = `${heard.toFixed(0)} ms, ${plain.toFixed(0)} ms`;
  return {
    name: `Results by test, against the bare command: ${name}`,
    value: heard / plain,
    unit: '×',
    atMost: 1.1,
    detail,
  };
}

/** The agent fixes a red test, edits its file and adds a test: every kind of proof has something to look at. */
function extraRuns({ path, run }: Scratch): Figure {
  const test = (name: string) =>
    `require('node:test')('${name}', () => require('assert').equal(require('./a.js'), 1));\n`;
  mkdirSync(path('project'));
  mkdirSync(path('home'));
  writeFileSync(path('project/a.js'), 'module.exports = 0;\n');
  writeFileSync(path('project/a.test.js'), test('old'));
  writeFileSync(path('added'), test('new'));
  const work = `echo 'module.exports = 1;' > a.js; cat ${path('added')} >> a.test.js; echo '{"aac":1,"type":"end","ok":true}'`;
  writeFileSync(path('home/aac.yaml'), JSON.stringify({ agents: { mine: ['sh', '-c', work] } }));
  const flags = `--agent mine --verify 'echo >> ${path('runs')}; node --test' --summary ../summary`;
  run(
    'sh',
    '-c',
    `cd project && git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a && node ${AAC} run Fix ${flags}`,
  );
  const { proof } = JSON.parse(readFileSync(path('summary'), 'utf8'));
  if (proof.length === 0) throw new Error('the fix was not proven');
  const runs = readFileSync(path('runs'), 'utf8').length;
  return { name: 'Proof: more runs of the check for a passing attempt', value: runs - 2, unit: 'runs', atMost: 1 };
}
