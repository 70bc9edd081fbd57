import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/aac.js';
import { history } from './history.js';

const commitsOf = ({ tasks }: { tasks: { commit: string }[] }) => tasks.map(({ commit }) => commit).sort();

test('keeps the valid commits, names the reason for each other one, and runs nothing a second time', async () => {
  const box = history({}, ['one']);
  const counter = box.outside('flaky');
  const reasons = {
    [box.commit('Tidy', { 'src/one': 'right, and tidy\n', 'test/tidy.sh': 'true\n' })]: 'passes_before',
    [box.commit('Only a test', { 'test/more.sh': 'true\n', 'README.md': 'Text' })]: 'no_source',
    [box.commit('Only source', { 'src/more': 'x\n' })]: 'no_tests',
  };
  box.sh('git checkout -qb side');
  const onSide = box.fix('side');
  box.sh('git checkout -qb release main');
  const backport = box.fix('side', 'Mend side on the release branch');
  box.sh('git checkout -q main; git merge -q --no-ff --no-edit side; git merge -q --no-edit release');
  reasons[box.commit('Half done', { 'src/half': 'no\n', 'test/half.sh': 'grep -qs yes src/half\n' })] = 'fails_after';
  box.sh('git rm -q test/half.sh; git commit -qm "Drop it"');
  const luck = `test -e src/luck && echo >> ${counter} && test $(wc -l < ${counter}) = 1\n`;
  reasons[box.commit('Add luck', { 'src/luck': 'x\n', 'test/luck.sh': luck })] = 'flaky';
  const before = [box.files(), box.gitState(), box.sh('git count-objects -v; git for-each-ref')];

  const verify = ['--verify', `echo >> ${box.outside('runs')}; sh check`];
  const { json, exitCode, stderr } = await box.mine(...verify);
  expect(exitCode, stderr).toBe(0);
  const [twin] = json.dropped_commits.filter(({ reason }) => reason === 'backport');
  expect([...commitsOf(json), twin.commit].sort()).toEqual([...box.fixes, onSide, backport].sort());
  expect(Object.fromEntries(json.dropped_commits.map(({ commit, reason }) => [commit, reason]))).toMatchObject(reasons);
  expect(json.tasks.find(({ commit }) => commit === box.fixes[0])).toMatchObject({
    goal: 'Mend one',
    tests: [expect.stringContaining('test/one.sh')],
  });
  expect([box.files(), box.gitState(), box.sh('git count-objects -v; git for-each-ref')]).toEqual(before);

  const runs = box.read(box.outside('runs'));
  const again = await box.command('--dry-run', ...verify);
  expect(again.stdout).toMatch(/Found 2 tasks in 10 commits[\s\S]* 1 {2}a backport of another task/);
  expect(box.read(box.outside('runs'))).toBe(runs);
});

test('a part of a fix, on a release branch and in other words, is a backport too', async () => {
  const box = history({}, []);
  box.sh('git checkout -qb release');
  box.fix('one', 'Mend a regression');
  box.sh('git checkout -q main');
  box.write('src/two', 'right\n');
  box.fix('one', 'Mend two regressions');
  box.sh('git merge -q --no-edit release');
  expect((await box.mine()).json).toMatchObject({ tasks: [expect.anything()], dropped: { backport: 1 } });
});

test('says why there is no task, and still gives the list', async () => {
  const box = history({ small: [{}] }, ['one']);
  const missing = await box.mine('--verify', 'no-such-runner');
  expect(missing).toMatchObject({ exitCode: 0, json: { tasks: [], reason: expect.stringContaining('could not run') } });
  const old = await box.mine('--since', '2999-01-01');
  expect(old.json).toMatchObject({ tasks: [], dropped: { too_old: 2 }, reason: expect.stringContaining('--since') });
  expect(await box.trial('--since', '2999-01-01')).toMatchObject({ exitCode: 125, json: { tasks: [] } });
  box.sh('rm -rf .git; git init -q');
  expect((await box.mine()).json).toMatchObject({ tasks: [], reason: expect.stringContaining('no commit yet') });
  box.sh('rm -rf .git');
  expect(await box.mine()).toMatchObject({
    exitCode: 125,
    json: { tasks: [], reason: expect.stringContaining('git') },
  });
});

test('build output of a later commit does not make an earlier one pass', async () => {
  const box = history({}, []);
  box.commit('Build', { '.gitignore': 'out\n', 'src/built': 'wrong\n' });
  const fix = box.commit('Mend built', { 'src/built': 'right\n', 'test/built.sh': 'grep -q right out/built\n' });
  box.write('out/built', 'right\n');
  const { json } = await box.mine('--verify', 'test -d out || cp -r src out; sh check');
  expect(commitsOf(json)).toEqual([fix]);
});

test('a constant in a block, and a text inside a longer one, are unfair unless the goal gives them', async () => {
  const box = history({}, []);
  const help = (line: string) => `const help = \`Usage\n${line}\n\`\n`;
  box.commit('Begin', { 'a.go': 'const (\n\tOld\n)\n', 'a_test.go': help('--all') });
  const renamed = { 'a.go': 'const (\n\tShorter\n)\n', 'b_test.go': 'check(Shorter)\n' };
  box.commit('Rename a constant', renamed);
  box.commit('Show the syntax', { 'b.go': 'line += "[=yes|never]"\n', 'a_test.go': help('--all[=yes|never]') });
  box.commit('Say on|off|auto', { 'b.go': 'line += "[=on|off|auto]"\n', 'a_test.go': help('--all[=on|off|auto]') });
  expect((await box.mine('--commits', '3')).json.dropped_commits).toMatchObject([
    { reason: 'passes_before' },
    { reason: 'unfair', detail: '"[=yes|never]"' },
    { reason: 'unfair', detail: '"Shorter"' },
  ]);
});

const hasPytest = spawnSync('pytest', ['--version']).status === 0;
const RUNNERS = {
  vitest: {
    verify: `${join(ROOT, 'node_modules/.bin/vitest')} run --globals`,
    source: (name: string, body: string) => ({ 'src/calc.mjs': `export const ${name} = (a) => ${body};\n` }),
    spec: (name: string, result: number) => ({
      'src/calc.test.mjs': `import { ${name} } from './calc.mjs';\ntest('of 3', () => expect(${name}(3)).toBe(${result}));\n`,
    }),
  },
  pytest: {
    verify: 'pytest',
    source: (name: string, body: string) => ({ 'calc.py': `def ${name}(a):\n    return ${body}\n` }),
    spec: (name: string, result: number) => ({
      'test_calc.py': `from calc import ${name}\n\ndef test_of_3():\n    assert ${name}(3) == ${result}\n`,
    }),
  },
};

test.for(['vitest', 'pytest'] as const)('%s: a new name is fair only if the goal gives it', async (name, { skip }) => {
  skip(name === 'pytest' && !hasPytest);
  const { verify, source, spec } = RUNNERS[name];
  const box = history({}, []);
  box.commit('Begin', { ...source('twice', 'a + 1'), '.gitignore': 'node_modules\n' });
  const fair = [
    box.commit('Double the number', { ...source('twice', 'a * 2'), ...spec('twice', 6) }),
    box.commit('Replace it with thrice', { ...source('thrice', 'a * 3'), ...spec('thrice', 9) }),
  ];
  const unfair = box.commit('Multiply by four', { ...source('quadruple', 'a * 4'), ...spec('quadruple', 12) });
  const { json } = await box.mine('--verify', verify, '--commits', '3');
  expect(commitsOf(json)).toEqual(fair.sort());
  expect(json.dropped_commits).toMatchObject([{ commit: unfair, reason: 'unfair', detail: '"quadruple"' }]);
});
