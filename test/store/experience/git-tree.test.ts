import { expect, test } from 'vitest';
import { patchedTree } from '../../../src/store/experience/git-tree.js';
import { BROKEN, FIXED, solvedBefore } from './repository.js';

const newFile = (path: string) =>
  Buffer.from(
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`,
  );

test('a stored patch becomes a tree, and changes no file and no index', async () => {
  const { git, root, patch, read, stored } = await solvedBefore();
  expect(stored().files['tést one.js']).toBe(await git.line(['hash-object', 'tést one.js']));
  const tree = await patchedTree(git, 'HEAD', { patch, changed: ['src/sum.js'] }, root);
  expect(await git.run(['show', `${tree}:src/sum.js`])).toBe(FIXED);
  expect([read('src/sum.js'), await git.run(['status', '--porcelain'])]).toEqual([BROKEN, '']);
});

test('a patch that is broken, leaves the repository or changes more than it says gives no tree', async () => {
  const { git, root } = await solvedBefore();
  const treeFor = (patch: Buffer, path: string) => patchedTree(git, 'HEAD', { patch, changed: [path] }, root);
  expect(await treeFor(newFile('new.js'), 'new.js')).toMatch(/^[\da-f]{40}$/);
  expect(await treeFor(newFile('new.js'), 'src/sum.js')).toBeUndefined();
  expect(await treeFor(Buffer.from('not a patch'), 'src/sum.js')).toBeUndefined();
  for (const path of ['../outside', '.git/extra']) expect(await treeFor(newFile(path), path)).toBeUndefined();
});
