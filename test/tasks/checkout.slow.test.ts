import { existsSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BROKEN, FIX, FIXED, NOTHING, pause, project, steps, WRONG } from './project.js';

const ODD = ['-rf', 'with space', 'quo"te\'s', 'new\nline', '日本語', '[id].ts', ':(top)x', '$(touch pwned)'];

test('carries staged, unstaged, untracked and hidden work in, and leaves the index and the stash alone', async () => {
  const p = project({
    small: [{ shell: `cat a b c d > "$OUT/seen"; ls gone >> "$OUT/seen"; git add -A; ${FIX.shell}` }],
  });
  p.sh(`for f in a b d gone; do echo old > $f; done; git add -A; git commit -qm more
    echo stashed > a; git stash -q; echo staged > a; git add a; echo unstaged > b; echo untracked > c; rm gone
    git update-index --assume-unchanged d; echo hidden > d`);
  const [files, git] = [p.files(), p.gitState()];
  expect((await p.task()).exitCode).toBe(0);
  expect(p.read(p.outside('seen'))).toBe('staged\nunstaged\nuntracked\nhidden\n');
  expect(p.gitState()).toEqual(git);
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${FIXED}` });
});

test('applies binary files, modes, links, deletions and odd names exactly, even if the agent commits them', async () => {
  const p = project({
    small: [{ shell: 'sh "$OUT/edit.sh"; git add -A; git -c user.name=a -c user.email=a@b commit -qm x' }],
  });
  p.write(
    p.outside('edit.sh'),
    `${FIX.shell}; printf '\\000\\377\\r\\n' > blob; chmod +x tool; ln -s sum.js link; rm old; echo new > private
    rm -r shape; echo file > shape; for f in odd/*; do echo changed > "$f"; done; cp odd/* .`,
  );
  for (const name of ODD) p.write(`odd/${name}`, 'old\n');
  p.sh(
    'echo x > tool; echo x > old; echo x > private; chmod 600 private; mkdir shape; echo x > shape/x; git add tool old shape; git commit -qm more',
  );
  const { exitCode, stderr } = await p.task([
    '--verify',
    `for f in {files}; do printf '%s|' "$f"; done > "$OUT/files"; test -L link`,
  ]);
  expect(exitCode, stderr).toBe(0);
  expect(p.files()).toEqual({
    ...Object.fromEntries(ODD.flatMap((name) => [name, `odd/${name}`]).map((path) => [path, '644 changed\n'])),
    'sum.js': `644 ${FIXED}`,
    blob: '644 \0\xff\r\n',
    tool: '755 x\n',
    link: '-> sum.js',
    private: '600 new\n',
    shape: '644 file\n',
  });
  expect(p.read(p.outside('files')).split('|')).toEqual(expect.arrayContaining(['./-rf', ...ODD.slice(1)]));
  expect(p.sh('git log --format=%s')).toBe('more\ninit\n');
});

test('merges with edits made meanwhile', async () => {
  const p = project({ small: [{ shell: `${FIX.shell}; ${pause('working')}` }] });
  p.write('sum.js', `${BROKEN}\n\n\n// end\n`);
  const { result } = p.startTask();
  await p.reached('working');
  p.write('sum.js', `${BROKEN}\n\n\n// mine\n`);
  p.sh('git commit -qam mine; echo new > notes');
  p.letGo('working');
  expect(await result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('changed meanwhile') });
  expect(p.files()).toEqual({ 'sum.js': `644 ${FIXED}\n\n\n// mine\n`, notes: '644 new\n' });
});

test.each([
  ['the same line', 'echo mine > sum.js', 'conflicts with edits made meanwhile'],
  ['an untracked file of the same name', 'echo mine > added', 'conflicts with edits made meanwhile'],
  ['an ignored file of the same name', 'echo added >> .git/info/exclude; echo mine > added', 'would overwrite added'],
])('touches nothing, and leaves a branch, when the result meets %s', async (_, edit, reason) => {
  const p = project({ small: [{ shell: `${FIX.shell}; echo theirs > added; ${pause('working')}` }] });
  const { result } = p.startTask(['--verify', `if [ -e added ]; then ${pause('checking')}; else false; fi`]);
  p.letGo('working');
  await p.reached('checking');
  p.sh(edit);
  const files = p.files();
  p.letGo('checking');
  const { summary, stderr } = await result;
  expect(stderr).toContain(reason);
  expect([p.files(), summary.applied, p.sh(`git show ${summary.branch}:sum.js`)]).toEqual([files, false, FIXED]);
});

test.each([
  [['--no-apply'], '', BROKEN],
  [['--approve'], 'n\n', BROKEN],
  [['--approve'], '', BROKEN],
  [['--approve'], 'y\n', FIXED],
])('with %s and the answer %j, keeps the result in one place', async (flags, input, content) => {
  const p = project({ small: [FIX] });
  p.sh('git branch aac');
  const { exitCode, summary } = await p.task(flags, { input });
  expect([exitCode, p.read('sum.js')]).toEqual([0, content]);
  if (content === FIXED) expect(summary.branch).toBeNull();
  else
    expect(p.sh(`git log --format=%s ${summary.branch}; git show ${summary.branch}:sum.js`)).toBe(
      `Fix the failing test\ninit\n${FIXED}`,
    );
});

test('works in a repository with no commit', async () => {
  const p = project({ small: [FIX] }, { git: false });
  p.sh('git init -q');
  expect((await p.task()).exitCode).toBe(0);
  expect([p.read('sum.js'), p.sh('git status --short')]).toEqual([FIXED, '?? sum.js\n']);
});

test('works from a sub-folder, with paths as seen from there', async () => {
  const p = project({ small: [{ shell: 'echo x > guarded' }, { shell: `rm guarded; ${FIX.shell}; echo x > ../top` }] });
  p.write('pkg/sum.js', BROKEN);
  const verify = 'echo "$AAC_CHANGED_FILES" > "$OUT/files"; grep -q "a + b" sum.js';
  const { summary } = await p.task(['--verify', verify, '--protect', './guarded'], { cwd: p.path('pkg') });
  expect(summary.verdicts).toEqual(['FAIL', 'PASS']);
  expect([p.read('pkg/sum.js'), p.read('sum.js'), p.read(p.outside('files'))]).toEqual([
    FIXED,
    BROKEN,
    'sum.js\n../top\n',
  ]);
});

test('runs none of the user’s hooks, signs nothing, and can itself run inside a hook', async () => {
  const p = project({ small: [{ shell: `${FIX.shell}; git -c core.hooksPath=/dev/null add -A` }] });
  p.sh(`git config commit.gpgsign true; git config user.useConfigOnly true; git config diff.noprefix true; mkdir -p .git/hooks
    for hook in post-checkout pre-commit reference-transaction post-index-change; do
      printf '#!/bin/sh\\ntouch "$OUT/hooked"; exit 1' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`);
  const { index } = p.gitState();
  const env = { GIT_DIR: p.path('.git'), GIT_INDEX_FILE: p.path('.git/index') };
  expect(await p.task(['--no-apply'], { env })).toMatchObject({ exitCode: 0, summary: { result: 'verified' } });
  expect([existsSync(p.outside('hooked')), p.gitState().index]).toEqual([false, index]);
});

test('keeps the user’s stash out of reach of the agent’s `git stash pop`', async () => {
  const p = project({ small: [{ shell: `git stash; git stash pop; git checkout .; ${FIX.shell}` }] });
  p.sh('echo old > notes; git add notes; git commit -qm notes; echo precious > notes; git stash -q');
  const before = p.gitState();
  expect((await p.task()).exitCode).toBe(0);
  expect(p.gitState()).toEqual(before);
});

test('copes with a submodule, a nested repository and a data folder inside the checkout', async () => {
  const p = project({ small: [FIX] });
  p.sh(`git init -q ../lib; cd ../lib; echo lib > file; git add -A; git commit -qm lib; cd ../project
    git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib; git init -q nested; mv ../data data`);
  const { summary, stderr } = await p.task(['--verify', 'cat lib/file && test ! -e data && grep -q "a + b" sum.js'], {
    env: { AAC_HOME: p.path('data') },
  });
  expect(summary.changed_files, stderr).toEqual(['sum.js']);
  expect(p.read('sum.js')).toBe(FIXED);
});

test('outside git, asks for --in-place, which starts each rung clean and takes back what failed', async () => {
  const p = project({ small: [{ shell: `${WRONG.shell}; touch stray` }], large: [NOTHING, FIX] }, { git: false });
  mkdirSync(p.path('node_modules'));
  p.write('node_modules/kept', 'kept');
  const files = p.files();
  expect(await p.task()).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('--in-place') });

  const failed = await p.task(['--in-place', '--repairs', '0']);
  expect([failed.exitCode, p.files()]).toEqual([1, files]);
  expect(p.read(failed.summary.patch)).toContain('+exports.sum = (a, b) => a * b;');

  const { summary } = await p.task(['--in-place', '--repairs', '0']);
  expect(steps(summary)).toEqual(['small fresh FAIL', 'large fresh PASS']);
  expect([p.files(), p.calls()[0].cwd]).toEqual([{ ...files, 'sum.js': `644 ${FIXED}` }, p.cwd]);
});
