import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { FIX, project, WRONG } from './project.js';

const hasPython = spawnSync('python3', ['-c', 'import venv']).status === 0;
const breakThenMend = (file: string) => [
  { shell: `echo broken > ${file}; touch done` },
  { shell: `git checkout ${file}` },
];

/** pnpm's layout: a store of real folders, and relative links to it and to the workspace's own packages. */
function pnpmWorkspace(link: string) {
  const p = project({ small: breakThenMend('packages/lib/index.js') });
  p.write('.gitignore', 'node_modules/\n');
  p.write('packages/lib/index.js', "module.exports = require('dep');\n");
  p.write('packages/app/test.js', "require('assert').equal(require('lib'), 42); require('fs').statSync('done');\n");
  p.sh('git add -A; git commit -qm packages');
  p.write('node_modules/.pnpm/dep@1/node_modules/dep/index.js', 'module.exports = 42;\n');
  p.sh(`mkdir packages/lib/node_modules packages/app/node_modules
    ln -s ../../../node_modules/.pnpm/dep@1/node_modules/dep packages/lib/node_modules/dep; ${link}`);
  return p;
}

test.each([
  ['a relative link', 'ln -s ../../lib packages/app/node_modules/lib'],
  ['an absolute link', 'ln -s "$PWD/packages/lib" packages/app/node_modules/lib'],
  [
    'a link in a node_modules that is itself a link',
    'ln -s "$PWD/packages/lib" node_modules/lib; mv node_modules ../store; ln -s ../store node_modules',
  ],
])('tests the attempt’s own copy of a workspace package behind %s', async (_, link) => {
  const { summary, stderr } = await pnpmWorkspace(link).task(['--verify', 'node packages/app/test.js']);
  expect(summary.verdicts, stderr).toEqual(['FAIL', 'PASS']);
  expect(summary.attempts[0].evidence.at(-1).output).toContain('broken is not defined');
  expect(summary.changed_files).toEqual(['done']);
});

test('keeps an attempt’s edits of dependencies from the check and from the user', async () => {
  const p = project({ small: [{ shell: 'echo true > node_modules/check; echo > .gitignore' }] });
  p.write('.gitignore', 'node_modules/\n');
  p.write('node_modules/check', 'false\n');
  const { summary } = await p.task(['--verify', 'cat node_modules/check | sh', '--repairs', '0']);
  expect([summary.verdicts, summary.attempts[0].changed_files, p.read('node_modules/check')]).toEqual([
    ['FAIL'],
    1,
    'false\n',
  ]);
});

/** What `pip install -e .` leaves: a path file, and a launcher that names the environment's own Python. */
function editableInstall(venv: string) {
  const p = project({ small: breakThenMend('src/lib.py') });
  p.write('pyproject.toml', '');
  p.write('src/lib.py', 'VALUE = 42\n');
  p.write('check.py', "import lib\nopen('done')\n");
  p.sh(`git add -A; git commit -qm python; python3 -m venv --without-pip ${venv}; echo '*' > ${venv}/.gitignore
    echo "$PWD/src" > "$(echo ${venv}/lib/python*/site-packages)/__editable__.lib-1.0.pth"
    printf '#!%s\\nexec(open("check.py").read())' "$PWD/${venv}/bin/python" > ${venv}/bin/check; chmod +x ${venv}/bin/check`);
  return { p, env: { PATH: `${p.path(`${venv}/bin`)}:${process.env.PATH}`, VIRTUAL_ENV: p.path(venv) } };
}

test.skipIf(!hasPython).each(['.venv/bin/python check.py', '.venv/bin/check', 'python check.py'])(
  'tests the attempt’s code under an editable install, with `%s`',
  async (verify) => {
    const { p, env } = editableInstall('.venv');
    const { summary, stderr } = await p.task(['--verify', verify], { env });
    expect(summary.verdicts, stderr).toEqual(['FAIL', 'PASS']);
    expect(summary.attempts[0].evidence.at(-1).output).toContain("name 'broken' is not defined");
  },
);

test.skipIf(!hasPython).each([
  ['is active', 'python check.py', [], true],
  ['is active beside a set-up that makes no other', 'python check.py', ['--setup', 'true'], true],
  ['is named by the check', '$OUT/shared-env/bin/python check.py', [], false],
])('refuses an editable install in an environment outside the checkout that %s', async (_, line, flags, isActive) => {
  const { p, env } = editableInstall('../shared-env');
  const { exitCode, stderr } = await p.task(['--verify', line.replace('$OUT', p.root), ...flags], {
    env: isActive ? env : {},
  });
  expect([exitCode, p.calls()]).toEqual([125, []]);
  expect(stderr).toContain("would not test an attempt's code");
});

test('carries instruction files, and secrets only on request; --dry-run lists what stays behind', async () => {
  const p = project({ small: [{ shell: `ls -A > "$OUT/seen"; ${FIX.shell}` }] });
  p.write('.gitignore', '.env\n*.local.md\nbuild/\n');
  for (const name of ['.env', 'CLAUDE.local.md', 'build/out']) p.write(name, 'x');
  expect((await p.task(['--dry-run'])).summary).toMatchObject({
    carried: ['CLAUDE.local.md'],
    left_behind: ['.env', 'build'],
  });
  const { summary } = await p.task(['--carry', '.env']);
  expect(p.read(p.outside('seen')).trim().split('\n').sort()).toEqual([
    '.env',
    '.git',
    '.gitignore',
    'CLAUDE.local.md',
    'sum.js',
  ]);
  expect(summary.changed_files).toEqual(['sum.js']);
});

test('runs --setup for the agent, and again on each candidate, and keeps its files out of the result', async () => {
  const p = project({ small: [{ shell: `test -e built && ${FIX.shell}` }] });
  const { summary } = await p.task(['--setup', 'cp sum.js built', '--verify', 'grep -q "a + b" built']);
  expect(summary).toMatchObject({ verdicts: ['PASS'], changed_files: ['sum.js'] });
  expect(await p.task(['--setup', 'echo no network; false'])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('no network'),
  });
});

test('does not let one check test what an earlier one built', async () => {
  const p = project({ small: [FIX] });
  p.write('.gitignore', 'cache\n');
  const { summary } = await p.task(['--verify', 'test -e cache || cp sum.js cache; grep -q "a + b" cache']);
  expect(summary.verdicts).toEqual(['PASS']);
});

test('points the checkout’s own path in a check at the candidate', async () => {
  const p = project({ small: [FIX] });
  expect((await p.task(['--verify', `cd ${p.cwd} && grep -q "a + b" ${p.cwd}/sum.js`])).summary.verdicts).toEqual([
    'PASS',
  ]);
});

test('leads the agent to its own worktree, wherever the goal or a failure names a path', async () => {
  const p = project({ small: [WRONG, FIX] });
  p.write('.gitignore', '*.log\n');
  p.write('crash.log', '');
  const flags = ['--verify', 'echo "at $PWD/sum.js:1"; grep -q "a + b" sum.js'];
  const { summary } = await p.raw(p.usual(flags, `See ${p.cwd}/crash.log and fix ${p.cwd}/sum.js in ${p.cwd}.`));
  const [{ prompt, cwd }, repair] = p.calls();
  expect(prompt).toBe(`See ${p.cwd}/crash.log and fix ${cwd}/sum.js in ${cwd}.`);
  expect(repair.prompt).toContain(`at ${cwd}/sum.js:1`);
  expect(summary.attempts[0].evidence.at(-1).output).toBe(`at ${p.cwd}/sum.js:1`);
});

test('refuses a link that leads into the checkout by its full path', async () => {
  const p = project({ small: [FIX] });
  p.sh('ln -s "$PWD/sum.js" alias.js');
  expect(await p.task()).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('the link alias.js') });
});
