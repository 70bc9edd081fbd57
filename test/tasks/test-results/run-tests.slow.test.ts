import { expect, test } from 'vitest';
import { runTests } from '../../../src/tasks/test-results/run-tests.js';
import { sandbox } from '../../support/aac.js';
import { edited, fix, TOOLS_ENV, TOYS } from '../proof/toy-suites.js';

async function run(files: Record<string, string>, line: string) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  const options = { cwd: box.cwd, env: { ...box.env, ...TOOLS_ENV } };
  const result = await runTests(line, { ...options, root: box.cwd, timeoutMs: 80_000 });
  const statuses = result.tests.map(({ status }) => status).sort();
  return { ...result, statuses };
}

const GREEN = ['passed', 'passed', 'skipped'];
const VITEST = {
  'vitest.config.mjs':
    "export default { test: { globals: true, reporters: ['dot', ['junit', { outputFile: 'own.xml' }]] } };",
};
const hasReport = 'grep -q testcase own.xml';

test.each([
  ['node:test', 'node --test --test-reporter=spec', {}, 1],
  ['node:test', `node --test --test-reporter=junit --test-reporter-destination=own.xml && ${hasReport}`, {}, 1],
  ['node:test', 'node --test > /dev/null && node test/sum.test.js', {}, 2],
  ['vitest', `vitest run && ${hasReport}`, VITEST, 1],
  ['vitest', 'vitest run --globals --reporter=tap-flat', {}, 1],
  ['jest', 'jest --json | grep -q \'"success":true\'', {}, 1],
  ['mocha', 'mocha --reporter tap && mocha --parallel --jobs 2', {}, 2],
  ['pytest', 'python3 -m pytest -q && python3 -m pytest -q', {}, 2],
  ['pytest', `python3 -m pytest --junitxml=own.xml && ${hasReport}`, {}, 1],
  ['pytest', `python3 -m pytest && ${hasReport}`, { 'pytest.ini': '[pytest]\naddopts = --junitxml=own.xml\n' }, 1],
  ['go', 'test "$(go list)" = toy && go test ./... | head -1 | grep -q ^ok', {}, 1],
  ['go', 'go test -json ./... > events', {}, 1],
  ['cargo', 'cargo --offline test 2>&1 | tail -1', {}, 1],
])('%s: `%s` does as it would alone', async (runner, line, more, times) => {
  const toy = TOYS[runner];
  const { exitCode, output, statuses } = await run({ ...edited(toy.files, fix(toy)), ...more }, line);
  expect([exitCode, statuses], output).toEqual([0, GREEN.flatMap((status) => Array(times).fill(status))]);
});

test('a test sees the user’s own environment, and a runner that it starts is not counted', async () => {
  const outer = `require('node:test')('outer', () => {
    const { NODE_TEST_CONTEXT, ...env } = process.env;
    require('assert').doesNotMatch(JSON.stringify(env), /aac-tests-|test-listener/);
    require('child_process').spawnSync(process.execPath, ['inner.js'], { env });
  });`;
  const inner = "require('node:test')('inner', () => { throw new Error('on purpose'); });";
  const { tests } = await run({ 'a.test.js': outer, 'inner.js': inner }, 'node --test');
  expect(tests).toMatchObject([{ name: 'outer', file: 'a.test.js', status: 'passed' }]);
});

test('reads a JUnit file that any runner wrote, and none that was there already', async () => {
  const xml = (name: string) => `<testsuite><testcase classname="C" name="${name}"/></testsuite>`;
  const { tests } = await run(
    { 'old.xml': xml('old') },
    `touch -t 200001010000 old.xml; mkdir out; cd out; echo '${xml('new')}' > r.xml`,
  );
  expect(tests).toMatchObject([{ name: 'C > new', status: 'passed' }]);
});
