import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitTree, fileAt } from '../workspaces/changes.js';
import type { Site } from '../workspaces/site.js';
import { testsIn, withTestsOf } from './rust-tests.js';

/** A change, taken apart into what it does to the tests and what it does to the code. */
export interface SplitChange {
  /** The files whose tests, or whose part in the check, it changes. */
  testFiles: string[];
  /** Whether one of them was there before. */
  editsOldTests: boolean;
  /** Whether one of them has lost or changed a line. */
  rewritesOldTests: boolean;
  changesCode: boolean;
  /** A commit with the new code and the original tests. */
  withOldTests(): Promise<string>;
  /** A commit with the original code and the new tests. */
  withOldCode(): Promise<string>;
}

interface Versions {
  path: string;
  old: string | undefined;
  now: string | undefined;
}

export async function splitChange(
  site: Site,
  change: { commit: string; paths: readonly string[] },
  isTestFile: (path: string) => boolean,
): Promise<SplitChange> {
  const base = site.base.commit;
  const { commit, paths } = change;
  const versions: Versions[] = [];
  for (const path of paths.filter((each) => isTestFile(each) || each.endsWith('.rs'))) {
    const [old, now] = await Promise.all([fileAt(site.git, base, path), fileAt(site.git, commit, path)]);
    versions.push({ path, old, now });
  }
  const whole = versions.filter(({ path }) => isTestFile(path));
  const mixed = versions.filter(({ path, old = '', now = '' }) => !isTestFile(path) && testsIn(old) !== testsIn(now));
  const testsOnly = [
    ...whole,
    ...mixed.map(({ path, old = '', now = '' }) => ({ path, old: testsIn(old) || undefined, now: testsIn(now) })),
  ];
  const inBoth = mixed.flatMap(({ path, old, now }) =>
    old === undefined || now === undefined ? [] : { path, old, now },
  );
  const combine = async (code: string, tests: string, texts: [string, string][]): Promise<string> => {
    const combined = await site.overlay(
      code,
      tests,
      whole.map(({ path }) => path),
    );
    return texts.length === 0 ? combined : withTexts(site, combined, texts);
  };
  return {
    testFiles: testsOnly.map(({ path }) => path),
    editsOldTests: testsOnly.some(({ old }) => old !== undefined),
    rewritesOldTests: testsOnly.some(({ old, now = '' }) => old !== undefined && !keepsEveryLine(old, now)),
    changesCode: paths.length > whole.length,
    withOldTests: () =>
      combine(
        commit,
        base,
        inBoth.map(({ path, old, now }) => [path, withTestsOf(now, old)]),
      ),
    withOldCode: () =>
      combine(
        base,
        commit,
        inBoth.map(({ path, old, now }) => [path, withTestsOf(old, now)]),
      ),
  };
}

function keepsEveryLine(old: string, now: string): boolean {
  const wanted = old.trimEnd().split(/\r?\n/);
  return now.split(/\r?\n/).reduce((found, line) => (line === wanted[found] ? found + 1 : found), 0) === wanted.length;
}

async function withTexts(site: Site, onto: string, texts: readonly [path: string, text: string][]): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'aac-index-'));
  try {
    const git = site.git.with({ GIT_INDEX_FILE: join(scratch, 'index') });
    await git.run(['read-tree', onto]);
    for (const [path, input] of texts) {
      const blob = await git.line(['hash-object', '-w', '--stdin'], { input });
      await git.run(['update-index', '--cacheinfo', `100644,${blob},${path}`]);
    }
    return await commitTree(git, await git.line(['write-tree']), site.base.commit, 'Tests and code of two versions');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
