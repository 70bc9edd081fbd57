import { posix } from 'node:path';
import { pathMatcher } from '../../system/path-patterns.js';
import type { TestResult } from '../test-results/test-result.js';

/** Where the runners look for tests and their data by default, and the settings that say what they run. */
const CONVENTIONS = [
  ...['test/', 'tests/', 'spec/', 'testdata/', 'fixtures/', '__tests__/', '__mocks__/', '__snapshots__/'],
  ...['test.*', 'tests.*', 'test[-_]*', '*[-_.]test.*', '*[-_.]spec.*', '*.snap', '*.snapshot', 'conftest.py'],
  ...['.npmrc', '.mocharc*', 'jest.config.*', 'jest.setup.*', 'vitest.*', 'pytest.ini', '.cargo/'],
];
const STARTS_PROGRAM = /\b(?:node|tsx|python[\d.]*|ruby|perl|php)\s+(?:--\S+\s+)*([\w./][\w./-]*\.\w+)/g;

/** The files that a command line has an interpreter run. */
export function programsOf(line: string): string[] {
  return [...line.matchAll(STARTS_PROGRAM)].map(([, path = '']) => path);
}

/** Tells the files that make up a check from the code that it checks. Paths are from the top of the repository. */
export function testFileMatcher(
  tests: readonly TestResult[],
  commands: readonly string[],
  prefix: string,
): (path: string) => boolean {
  const named = new Set([
    // A Rust file holds code too, and is taken apart instead.
    ...tests.flatMap(({ file }) => (file?.endsWith('.rs') ? [] : (file ?? []))),
    ...commands.flatMap(programsOf).map((path) => posix.join(prefix, path)),
  ]);
  const isConventional = pathMatcher(CONVENTIONS, '');
  // The user's own folder may be below one that is called `test`.
  return (path) => named.has(path) || isConventional(path.startsWith(prefix) ? path.slice(prefix.length) : path);
}
