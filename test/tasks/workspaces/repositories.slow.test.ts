import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CHECK, FIXED } from '../project.js';
import { gitFolder, ONCE, scripted } from './checkout.js';

const lacks = (program: string) => spawnSync(program, ['version']).error !== undefined;

test.skipIf(lacks('git-crypt'))('works on git-crypt’s plain text, and puts only cipher text on a branch', async () => {
  const p = scripted('cat secret; echo more >> secret; git diff --stat --format= | wc -l | tr -d " "');
  p.sh(
    `git-crypt init; echo 'secret filter=git-crypt diff=git-crypt' > .gitattributes; echo pw > secret; git add -A; git commit -qm secret`,
  );
  const { summary } = await p.task([...ONCE, '--no-apply']);
  expect(p.seen()).toBe('pw\n2\n');
  expect(p.sh(`git cat-file blob ${summary.branch}:secret`)).toContain('GITCRYPT');
  p.sh(summary.take_command);
  expect(p.read('secret')).toBe('pw\nmore\n');
});

const LFS = `git lfs install --local; git lfs track '*.bin'; echo large > data.bin; git add -A; git commit -qm data`;
const AS_POINTER = 'rm data.bin; GIT_LFS_SKIP_SMUDGE=1 git checkout data.bin';

test.skipIf(lacks('git-lfs')).each([
  ['with its objects', ':', 'grep large data.bin'],
  ['without its objects', `${AS_POINTER}; rm -r .git/lfs/objects`, 'grep oid data.bin'],
  ['when the check takes the objects from the checkout', AS_POINTER, 'git lfs checkout && grep large data.bin'],
  [
    'when the check fetches them',
    `git init -q --bare ../origin; git remote add origin "file://$OUT/origin"; git push -q origin main; ${AS_POINTER}; rm -r .git/lfs/objects`,
    'git lfs pull && grep large data.bin',
  ],
])('works with LFS %s', async (_, state, check) => {
  const p = scripted('');
  p.sh(`${LFS}; ${state}`);
  const files = p.files();
  const { summary, stderr } = await p.task([...ONCE, '--verify', `${check} && ${CHECK}`]);
  expect([summary.changed_files, p.files()], stderr + JSON.stringify(summary.attempts)).toEqual([
    ['sum.js'],
    { ...files, 'sum.js': `644 ${FIXED}` },
  ]);
});

test.skipIf(lacks('git-lfs'))(
  'keeps what a set-up fetched from LFS out of the result, and commits a new file as a pointer',
  async () => {
    const p = scripted('cat data.bin; echo new > new.bin');
    p.sh(`${LFS}; ${AS_POINTER}`);
    const { summary } = await p.task([...ONCE, '--no-apply', '--setup', 'git lfs checkout']);
    expect([p.seen(), summary.changed_files]).toEqual(['large\n', ['new.bin', 'sum.js']]);
    expect(p.sh(`git show ${summary.branch}:new.bin`)).toContain('oid sha256:');
    expect(p.sh(`${summary.take_command} -q; cat new.bin`)).toBe('new\n');
  },
);

const SUBMODULE = `for name in inner lib; do git init -q ../$name; (cd ../$name; echo $name > file; git add -A; git commit -qm $name); done
  (cd ../lib; git submodule -q add "$OUT/inner" inner; git commit -qm inner)
  git submodule -q add "$OUT/lib" lib; git submodule -q update --init --recursive; git commit -qm lib`;
const UPDATE = 'git submodule update --init --recursive';

test.each([
  ['checked out', ':', ['--verify', `${UPDATE} && cat lib/inner/file && ${CHECK}`]],
  ['not checked out', 'git submodule -q deinit -f lib', ['--verify', `${UPDATE} && cat lib/inner/file && ${CHECK}`]],
  ['checked out', ':', ['--setup', UPDATE, '--verify', `cat lib/inner/file && ${CHECK}`]],
  [
    'not checked out',
    'git submodule -q deinit -f lib',
    ['--setup', UPDATE, '--verify', `cat lib/inner/file && ${CHECK}`],
  ],
])('lets a command update a submodule that is %s (%#)', async (_, state, flags) => {
  const p = scripted('git status --short');
  p.sh(`${SUBMODULE}; ${state}`);
  const [files, repository] = [p.files(), gitFolder(p)];
  const { summary, stderr } = await p.task([...ONCE, ...flags]);
  expect([summary.changed_files, p.seen()], stderr).toEqual([['sum.js'], '']);
  expect(stderr).not.toContain('warning');
  expect([p.files(), gitFolder(p)]).toEqual([{ ...files, 'sum.js': `644 ${FIXED}` }, repository]);
});

test('keeps and names an edit in a submodule, which neither the check nor the user gets', async () => {
  const p = scripted('cd lib; echo edited > file; git commit -qam edit');
  p.sh(SUBMODULE);
  const repository = gitFolder(p);
  const { exitCode, stderr } = await p.task([...ONCE, '--verify', `grep -q lib lib/file && ${CHECK}`]);
  const kept = /work in lib is kept in (\S+)/.exec(stderr)?.[1];
  expect([exitCode, p.read(`${kept}/lib/file`), p.read('lib/file'), gitFolder(p)]).toEqual([
    0,
    'edited\n',
    'lib\n',
    repository,
  ]);
});

test.each([
  ['a shallow clone', 'git commit -q --allow-empty -m more; git clone -q --depth 1 "file://$PWD" ../other'],
  ['a linked worktree', 'git worktree add -q ../other'],
  [
    'a SHA-256 repository',
    'git init -q --object-format=sha256 ../other; cp sum.js ../other; cd ../other; git add -A; git commit -qm x',
  ],
])('works in %s', async (_, make) => {
  const p = scripted('git log --oneline > /dev/null && git commit -q --allow-empty -m x && echo fine');
  p.sh(`${make}; echo mine > ../other/notes`);
  const { summary, stderr } = await p.task([...ONCE, '--no-apply'], { cwd: p.outside('other') });
  expect(
    [p.seen(), p.sh(`${summary.take_command} -q; git fsck --no-dangling; cat sum.js`, p.outside('other'))],
    stderr,
  ).toEqual(['fine\n', FIXED]);
});
