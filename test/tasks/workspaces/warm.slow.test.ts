import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK } from '../project.js';
import { ONCE, scripted } from './checkout.js';

const TREE = `printf 'node_modules\\nbuild\\n' > .gitignore; mkdir src; echo one > src/a; git add -A; git commit -qm src
  for name in a b c d e; do mkdir -p node_modules/$name; echo one > node_modules/$name/index.js; done
  mkdir node_modules/.bin; echo "$PWD/src/a" > node_modules/.bin/launch`;
const LITTER = `echo two > node_modules/a/index.js; touch -r node_modules/b/index.js node_modules/a/index.js
  chmod 600 node_modules/b/index.js; rm -r node_modules/c node_modules/d; ln -s "$OUT/project/node_modules/d" node_modules/d
  mkdir -p build/locked node_modules/e/empty src/.git ../node_modules; touch build/locked/x; chmod 500 build/locked
  mkfifo src/pipe; git config left.over yes; git branch left-over; echo 'exit 1' > .git/hooks/pre-commit`;
/** All that a command can see of its workspace. */
const SURVEY = `find . -path ./.git -prune -o -exec ls -dl {} + | awk '{ print $1, $9 }' | sort -k2
  cat src/a node_modules/*/index.js; test "$(cat node_modules/.bin/launch)" = "$PWD/src/a" && echo launches
  ls -d ../node_modules .git/hooks/* 2>/dev/null; git config left.over; git branch --list 'left*'`;

test('gives the next attempt and the check nothing that an attempt or a check left', async () => {
  const p = scripted('sh "$OUT/survey.sh"; sh "$OUT/litter.sh" > /dev/null 2>&1');
  p.sh(TREE);
  p.write(p.outside('survey.sh'), SURVEY);
  p.write(p.outside('litter.sh'), LITTER);
  const files = p.files();
  const flags = [
    ...ONCE,
    '--no-apply',
    '--verify',
    `sh "$OUT/survey.sh" >> "$OUT/checked"; sh "$OUT/litter.sh"; ${CHECK}`,
  ];
  expect((await p.task(flags)).summary.changed_files).toEqual(['sum.js']);
  const cold = p.seen();
  expect(cold).toContain(`${'one\n'.repeat(6)}launches\n`);
  await p.task(flags);
  expect([p.seen(), p.read(p.outside('checked')), p.files()]).toEqual([cold, cold.repeat(4), files]);
});

test('rewrites only what the user has changed since the last task', async () => {
  const p = scripted('cat src/a node_modules/*/index.js; ls -l node_modules/e/index.js | cut -c1-10');
  p.sh(TREE);
  await p.task([...ONCE, '--no-apply']);
  const untouched = () =>
    p.sh('ls -lci --full-time "$AAC_HOME"/workspaces/*/*/project/node_modules/b/index.js | cut -d/ -f1 | sort');
  const before = untouched();
  p.sh(
    'echo two > src/a; echo two > node_modules/a/index.js; rm -r node_modules/c node_modules/d; chmod 755 node_modules/e/index.js',
  );
  await p.task([...ONCE, '--no-apply']);
  expect([p.seen(), untouched()]).toEqual(['two\ntwo\none\none\n-rwxr-xr-x\n', before]);
});

test('drops a launcher that the user has removed since the last task', async () => {
  const p = scripted('ls node_modules/.bin');
  p.sh(`${TREE}; echo plain > node_modules/.bin/other`);
  await p.task([...ONCE, '--no-apply']);
  p.sh('rm node_modules/.bin/launch');
  await p.task([...ONCE, '--no-apply']);
  expect(p.seen()).toBe('other\n');
});

test('`aac worktrees` shows warm workspaces and frees them', async () => {
  const p = scripted('');
  p.write('large', 'x'.repeat(3_000_000));
  await p.task(ONCE);
  expect((await p.run(['worktrees', 'list'])).stdout).toMatch(new RegExp(`${p.cwd} .* 3\\.0 MB`));
  expect((await p.run(['worktrees', 'clean'])).stdout).toContain('Freed 2 warm workspaces, about 6.0 MB');
  expect([readdirSync(`${p.home}/workspaces`), p.sh('find "$AAC_HOME" -size +2000k')]).toEqual([[], '']);
});

test.each([
  ['10GB', 4],
  ['250KB', 2],
  [0, 0],
])('with a bound of %s keeps %i of six workspaces', async (warm_disk, count) => {
  const p = scripted('', { settings: { task: { warm_disk } } });
  p.write('large', 'x'.repeat(100_000));
  await p.task([...ONCE, '--best-of', '5']);
  const { warm } = await p.json(['worktrees', 'list']);
  expect(warm.map(({ path }: { path: string }) => existsSync(path))).toEqual(Array(count).fill(true));
});
