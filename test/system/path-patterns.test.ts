import { expect, test } from 'vitest';
import { pathMatcher } from '../../src/system/path-patterns.js';

test.each([
  [['*.txt', '!*.txt', 'b.txt'], 'b.txt', true],
  [['*.txt', '!*.txt', 'b.txt'], 'a.txt', false],
  [['!b.txt', '*.txt'], 'b.txt', true],
  [['test', '!test/data', 'test/data/key'], 'test/data/key', true],
  [['test', '!test/data', 'test/data/key'], 'test/data/other', false],
  [['/a.txt'], 'deep/a.txt', false],
  [['A.txt'], 'a.txt', false],
  [['#notes'], 'x/#notes', true],
  [['*.{js,ts}'], 'a/b.ts', true],
  [['*.@(js|ts)'], 'b.js', true],
  [['*.ts?(x)'], 'b.tsx', true],
  [['*.ts?(x)'], 'b.tsy', false],
  [['test/**'], 'test/line\nbreak', true],
  [['test/**'], 'test/\n', true],
  [['.'], 'anything', true],
  [['./x'], '[app]/x/y', true],
  [['*.ts'], '../outside.ts', false],
  [['*'], '...', true],
])('%j against %j gives %s', (patterns, path, matches) => {
  expect(pathMatcher(patterns, '[app]/')(path)).toBe(matches);
});
