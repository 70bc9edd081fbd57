import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitEdits, writeSteps } from '../../../src/tasks/workspaces/files/edits.js';
import { FILE, FOLDER } from '../../../src/tasks/workspaces/files/entries.js';
import { mergeLines } from '../../../src/tasks/workspaces/files/merge-lines.js';
import { Git } from '../../../src/tasks/workspaces/git.js';
import { sandbox } from '../../support/aac.js';

const merge = (...texts: [string, string, string]) =>
  mergeLines(Buffer.from(texts[0]), Buffer.from(texts[1]), Buffer.from(texts[2]))?.toString();
const file = (text: string) => ({ mode: FILE | 0o644, bytes: Buffer.from(text) });
const folder = { mode: FOLDER | 0o755, bytes: Buffer.of() };

test.each([
  ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['one change made twice', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
  ['mixed line ends', 'a\r\nb\nc', 'A\r\nb\nc', 'a\r\nb\nC', 'A\r\nb\nC'],
  ['the same line', 'a\n', 'b\n', 'c\n', undefined],
  ['two insertions at one place', 'a\n', 'a\nb\n', 'a\nc\n', undefined],
  ['an insertion into deleted lines', 'a\nb\nc\n', 'c\n', 'a\nx\nb\nc\n', undefined],
  ['lines that would run together', 'a\n', 'b', 'a\nc\n', undefined],
  ['a binary file', '\0\na\nb\n', '\0\nA\nb\n', '\0\na\nB\n', undefined],
])('merges %s', (_, original, ours, theirs, merged) => {
  expect([merge(original, ours, theirs), merge(original, theirs, ours)]).toEqual([merged, merged]);
});

test('merges any edits of separate lines', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('kept', 'ours', 'theirs'), { maxLength: 12 }), (owners) => {
      const text = (...sides: string[]) =>
        owners.map((owner, line) => `${sides.includes(owner) ? owner : 'old'} ${line}\n`).join('');
      expect(merge(text(), text('ours'), text('theirs'))).toBe(text('ours', 'theirs'));
    }),
    { seed: 1 },
  );
});

test('writes nothing through a link, and replaces no folder that holds something else', () => {
  const box = sandbox();
  box.write('real/a', 'old');
  box.write('full/mine', 'mine');
  symlinkSync('real', box.path('link'));
  const edits = [
    { path: 'link/a', from: file('old') },
    { path: 'link/b', to: file('new') },
    { path: 'full', from: folder, to: file('new') },
  ];
  expect(fitEdits(box.cwd, edits)).toEqual({ steps: [], conflicts: ['link', 'full'] });
});

test('puts the other files back when one cannot be written', () => {
  const box = sandbox();
  box.write('a', 'old');
  const { steps } = fitEdits(box.cwd, [
    { path: 'a', from: file('old'), to: file('new') },
    { path: 'b', to: file('new') },
  ]);
  mkdirSync(box.path('b'));
  expect(() => writeSteps(box.cwd, steps)).toThrow();
  expect([box.read('a'), readdirSync(box.cwd)]).toEqual(['old', ['a', 'b']]);
});

test('looks for hooks below a file, where no system lets anybody put one', async () => {
  const box = sandbox();
  expect(statSync(await new Git(box.cwd, box.env).line(['config', 'core.hooksPath'])).isFile()).toBe(true);
});
