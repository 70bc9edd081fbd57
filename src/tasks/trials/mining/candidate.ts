import type { DropReason } from '../../../store/trial-records/records.js';
import { pathMatcher } from '../../../system/path-patterns.js';
import type { Commit, FileChange } from './history.js';

/** No test can depend on these, so a commit that changes only them and tests need not be run. */
const isProse = pathMatcher(['*.{md,markdown,rst,adoc}', '.github/', '{CHANGELOG,CHANGES,HISTORY,NEWS,README}{,.txt}']);

/** A commit that changes both source and tests. */
export interface Candidate extends Commit {
  parent: string;
  source: FileChange[];
  tests: FileChange[];
}

/** Why a commit is no task, as far as its date and its paths tell. */
export function screen(commit: Commit, isTestFile: (path: string) => boolean, since = 0): DropReason | undefined {
  const { parent, time, paths, message } = commit;
  if (time < since) return 'too_old';
  if (parent === undefined) return 'no_parent';
  if (!paths.some((path) => isTestFile(path) || path.endsWith('.rs'))) return 'no_tests';
  if (paths.every((path) => isTestFile(path) || isProse(path))) return 'no_source';
  return message === '' ? 'no_message' : undefined;
}

/** Absent when it changes no test after all. */
export function candidateOf(
  commit: Commit,
  changes: readonly FileChange[],
  isTestFile: (path: string) => boolean,
): Candidate | undefined {
  const tests = changes.filter(({ path }) => isTestFile(path));
  const source: FileChange[] = [];
  for (const change of changes.filter(({ path }) => !isTestFile(path) && !isProse(path))) {
    // In Rust, unit tests stand at the end of the file that they test.
    const start = change.path.endsWith('.rs') ? change.added.findIndex((line) => /#\[.*test\b|assert/.test(line)) : -1;
    source.push(start === -1 ? change : { ...change, added: change.added.slice(0, start) });
    if (start !== -1) tests.push({ ...change, added: change.added.slice(start) });
  }
  return commit.parent === undefined || tests.length === 0
    ? undefined
    : { ...commit, parent: commit.parent, source, tests };
}
