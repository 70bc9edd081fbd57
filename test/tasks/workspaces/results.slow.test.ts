import { existsSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BROKEN, CHECK, FIX, FIXED, pause, project, WRONG } from '../project.js';
import { gitFolder, ONCE, scripted } from './checkout.js';

const LIST = 'printf "a\\nb\\nc\\n" > list; git add list; git commit -qm list';
const keptIn = (stderr: string) => /kept in (\S+)/.exec(stderr)?.[1];

test('gives the agent the user’s history and branches, but not their stash', async () => {
  const p = scripted('git log --format=%s; git log --format=%s side; git stash list; git status --short');
  p.sh('git branch side; echo x >> sum.js; git stash -q; echo mine > notes');
  await p.task(ONCE);
  expect(p.seen()).toBe('Uncommitted work\ninit\ninit\n');
});

test.each([
  ['moved HEAD', 'git checkout -q main'],
  ['did not move HEAD', 'git checkout main -- list'],
  ['only read a file', 'git show main:list > list'],
])('keeps the user’s lines beside the agent’s after a git command that %s', async (_, command) => {
  const p = scripted(`${command}; sed -i.bak s/c/C/ list; rm list.bak`);
  p.sh(`${LIST}; echo mine >> list`);
  const { stderr } = await p.task(ONCE);
  expect(p.read('list')).toBe('a\nb\nC\nmine\n');
  expect(stderr).toContain('took your uncommitted work out of list');
});

test('sets the agent’s edit aside when it does not fit with the work that git took back', async () => {
  const p = scripted('git reset -q --hard main; echo theirs >> list');
  p.sh(`${LIST}; echo mine >> list`);
  const { stderr } = await p.task(ONCE);
  expect([p.read('list'), p.read(`${keptIn(stderr)}/list`)]).toEqual(['a\nb\nc\nmine\n', 'a\nb\nc\ntheirs\n']);
});

test('applies what the agent did by hand to uncommitted work, beside harmless git commands', async () => {
  const p = scripted(
    `git checkout -qb fix; git stash; git log; rm scratch; printf 'a\\nb\\nc\\n' > list; git commit -qam x`,
  );
  p.sh(`${LIST}; echo bug >> list; echo x > scratch`);
  await p.task(ONCE);
  expect(p.files()).toEqual({ list: '644 a\nb\nc\n', 'sum.js': `644 ${FIXED}` });
});

test.each([[[]], [['--in-place']]])(
  'lets an agent mend an uncommitted line after it looked at the history, with %j',
  async (flags) => {
    const p = scripted(`git show --stat --format=tformat:%s HEAD; git stash list; git symbolic-ref --short HEAD
    sed -i.bak s/bug/mended/ list; rm list.bak`);
    p.sh(`${LIST}; echo bug >> list`);
    const { stderr } = await p.task([...ONCE, ...flags]);
    expect(p.read('list'), stderr).toBe('a\nb\nc\nmended\n');
  },
);

test.each(['git diff main | patch -R -p1', 'git diff HEAD main > ../back; patch -p1 < ../back'])(
  'keeps the user’s lines through `%s`',
  async (line) => {
    const p = project({ small: [{ shell: `${line}; ${FIX.shell}` }] });
    p.sh(`${LIST}; echo mine >> list`);
    expect((await p.task(ONCE)).stderr).toContain('took your uncommitted work out of list');
    expect(p.read('list')).toBe('a\nb\nc\nmine\n');
  },
);

test('keeps filtered lines, line ends and names that are not UTF-8, and commits to the branch what `git add` would', async () => {
  const p = scripted(`git stash -q; sed -i.bak s/one/two/ book crlf; rm *.bak; echo x > "$(printf 'caf\\351')"`);
  p.sh(`git config filter.strip.clean 'sed /^OUT/d'; printf 'book filter=strip\\ncrlf text=auto\\n' > .gitattributes
    printf 'one\\nOUT results\\n' > book; printf 'one\\r\\nkept\\r\\n' > crlf; git add -A; git commit -qm more`);
  const { summary } = await p.task([...ONCE, '--no-apply']);
  expect([p.sh(`git show ${summary.branch}:book ${summary.branch}:crlf`), summary.rests_on]).toEqual([
    'two\ntwo\nkept\n',
    undefined,
  ]);
  await p.task(ONCE);
  expect(p.sh(`cat book crlf "$(printf 'caf\\351')"`)).toBe('two\nOUT results\ntwo\r\nkept\r\nx\n');
});

test('keeps private files private: in the workspace, through a rename or a rewrite, and out of .git', async () => {
  const p = scripted(
    'ls -ld keys keys/old | cut -c1-10; mv keys safe; rm key; echo new > key; (umask 077; echo x > token)',
  );
  p.sh(
    'echo k > key; chmod 600 key; git add key; git commit -qm key; mkdir -m 700 keys; echo s > keys/old; chmod 600 keys/old',
  );
  const repository = gitFolder(p);
  await p.task(ONCE);
  expect(p.seen()).toBe('drwx------\n-rw-------\n');
  expect(p.files()).toEqual({ 'safe/old': '600 s\n', key: '600 new\n', token: '600 x\n', 'sum.js': `644 ${FIXED}` });
  expect([statSync(p.path('safe')).mode & 0o777, existsSync(p.path('keys')), gitFolder(p)]).toEqual([
    0o700,
    false,
    repository,
  ]);
});

test('in a sparse checkout, adds and keeps files outside the cone, and deletes none on the branch', async () => {
  const p = scripted('ls > "$OUT/listed"; git checkout -q main; mkdir new; echo n > new/n');
  p.sh(
    'mkdir in out; echo i > in/i; echo o > out/o; git add -A; git commit -qm d; git sparse-checkout set in; mkdir scratch; echo mine > scratch/notes',
  );
  const files = p.files();
  const { summary } = await p.task([...ONCE, '--no-apply']);
  expect(p.sh(`git diff --name-status main ${summary.branch}`)).toBe('A\tnew/n\nM\tsum.js\n');
  await p.task(ONCE);
  expect([p.read(p.outside('listed')), p.files()]).toEqual([
    'in\nscratch\nsum.js\n',
    { ...files, 'new/n': '644 n\n', 'sum.js': `644 ${FIXED}` },
  ]);
});

test('keeps the user’s settings and hooks out of the agent’s reach', async () => {
  const p = scripted(`git config core.hooksPath .husky; git config user.name agent; git remote add up ../up
    echo 'exit 1' > "$(git rev-parse --git-common-dir)/hooks/pre-commit"; git config user.name`);
  const repository = gitFolder(p);
  await p.task(ONCE);
  expect([p.seen(), gitFolder(p), p.read('sum.js')]).toEqual(['agent\n', repository, FIXED]);
});

test('keeps a nested repository aside, and names ignored files', async () => {
  const p = scripted('git init -q pkg; echo code > pkg/main.rs; echo x > out.log');
  p.write('.gitignore', '*.log\n');
  const { stderr } = await p.task(ONCE);
  expect([p.read(`${keptIn(stderr)}/pkg/main.rs`), existsSync(p.path('pkg'))]).toEqual(['code\n', false]);
  expect(stderr).toContain('no part of the result: out.log');
});

test('puts only the task’s change on the branch, and prints a command that takes it', async () => {
  const p = scripted('');
  p.sh(`${LIST}; echo mine >> list; echo private > notes`);
  const { summary, stderr } = await p.task([...ONCE, '--no-apply']);
  expect(p.sh(`git log --format=%s --name-only main..${summary.branch}`)).toBe('Fix the failing test\n\nsum.js\n');
  expect(
    p.sh('git cat-file -t $(git hash-object notes) || git cat-file -t $(git hash-object list) || echo neither'),
  ).toBe('neither\n');
  p.sh(/take it with: (.*)/.exec(stderr)?.[1] ?? 'false');
  expect([p.read('sum.js'), p.read('list')]).toEqual([FIXED, 'a\nb\nc\nmine\n']);
});

test('says where a change rests on uncommitted work, which stays off the branch', async () => {
  const p = scripted('sed -i.bak s/a/A/ list; rm list.bak; echo more >> notes; mv draft final');
  p.sh(`${LIST}; echo mine >> list; echo private > notes; echo unsent > draft`);
  const { summary, stderr } = await p.task([...ONCE, '--no-apply']);
  expect(summary.rests_on.sort()).toEqual(['draft', 'final', 'list', 'notes']);
  expect(stderr).toContain('rests on uncommitted');
  expect(p.sh(`git ls-tree --name-only ${summary.branch}; git show ${summary.branch}:list`)).toBe(
    'list\nsum.js\nA\nb\nc\n',
  );
  p.sh(summary.take_command);
  expect(p.sh('cat list notes final')).toBe('A\nb\nc\nmine\nprivate\nmore\nunsent\n');
});

test.each([[[]], [['--in-place']]])('--undo takes back a result made with %j, and keeps later edits', async (flags) => {
  const p = scripted('rm -r keys; mkdir new; echo n > new/n; chmod +x list');
  p.sh(`${LIST}; echo mine >> list; mkdir -m 700 keys; echo s > keys/old; chmod 600 keys/old`);
  const files = p.files();
  const { summary } = await p.task([...flags, '--repairs', '0']);
  p.sh('echo later >> sum.js; echo later > notes; git commit -qam done');
  await p.run(['worktrees', 'clean']);
  expect(await p.raw(['--undo', ''])).toMatchObject({ exitCode: 125, stderr: expect.stringContaining('ID is empty') });
  expect(await p.raw(['--undo', 'last'])).toMatchObject({
    exitCode: 0,
    summary: { task: summary.task, changed_files: ['keys/old', 'list', 'new/n', 'sum.js'] },
  });
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${BROKEN}later\n`, notes: '644 later\n' });
  expect([existsSync(p.path('new')), statSync(p.path('keys')).mode & 0o777]).toEqual([false, 0o700]);
  expect(await p.raw(['--undo', summary.task.slice(0, 8)])).toMatchObject({
    exitCode: 125,
    stderr: expect.stringContaining('taken back already'),
  });
});

test('--undo changes nothing when later edits meet the result’s lines, and an undone patch is not offered again', async () => {
  const p = scripted('echo n > new');
  await p.task();
  p.write('sum.js', 'mine\n');
  const files = p.files();
  expect(await p.raw(['--undo', 'last'])).toMatchObject({
    exitCode: 1,
    summary: { undone: false, conflicts: ['sum.js'] },
  });
  expect(p.files()).toEqual(files);
  p.write('sum.js', FIXED);
  expect((await p.raw(['--undo', 'last'])).exitCode).toBe(0);
  expect((await p.task()).summary.cached).toBe(false);
});

test('in place, takes back the attempt but not what the user did during the check, and names what it cannot', async () => {
  const p = project(
    { small: [{ shell: `${WRONG.shell}; rm -r keys; : > .env; echo broken > lib/l` }] },
    { git: false },
  );
  p.sh(
    'echo .env > .gitignore; echo K=1 > .env; git init -q lib; echo good > lib/l; mkdir -m 700 keys; echo k > keys/k; chmod 600 keys/k',
  );
  const files = p.files();
  const { result } = p.startTask([
    ...ONCE,
    '--in-place',
    '--verify',
    `[ -e keys ] || { ${pause('checking')}; }; ${CHECK}`,
  ]);
  await p.reached('checking');
  p.sh('echo mine > thesis; echo mine >> sum.js');
  p.letGo('checking');
  expect((await result).stderr).toMatch(/these have changed: \.env, lib\n/);
  expect(p.files()).toEqual({
    ...files,
    thesis: '644 mine\n',
    'sum.js': `644 ${BROKEN}mine\n`,
    '.env': '644 ',
    'lib/l': '644 broken\n',
  });
  expect(statSync(p.path('keys')).mode & 0o777).toBe(0o700);
});

test('in place, takes back nothing that changed between a kill and the resume', async () => {
  const p = project({ small: [{ shell: `echo half > half; ${pause('working')}` }, WRONG] }, { git: false });
  const { child, result } = p.startTask([...ONCE, '--in-place']);
  await p.reached('working');
  child.kill('SIGKILL');
  await result;
  p.write('thesis', 'mine\n');
  expect((await p.raw(['--resume', 'last'])).stderr).toContain('while aac was not running: half, thesis');
  expect(p.files()).toEqual({ half: '644 half\n', thesis: '644 mine\n', 'sum.js': `644 ${BROKEN}` });
});

test('in place, puts back the uncommitted work that the agent’s git took away', async () => {
  const p = project({ small: [{ shell: `git checkout .; git clean -fd; ${FIX.shell}` }] });
  p.sh(`${LIST}; echo mine >> list; echo mine > notes`);
  const files = p.files();
  expect((await p.task([...ONCE, '--in-place'])).exitCode).toBe(0);
  expect(p.files()).toEqual({ ...files, 'sum.js': `644 ${FIXED}` });
});
