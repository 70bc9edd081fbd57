import { shortId } from '../../system/text/summary-text.js';
import { plural } from '../../system/text/units.js';
import { namePaths, rawPath } from '../workspaces/files/disk.js';
import type { TaskSummary } from './task-summary.js';

type Placed = Pick<
  TaskSummary,
  | 'task'
  | 'result'
  | 'applied'
  | 'undone'
  | 'branch'
  | 'patch'
  | 'take_command'
  | 'rests_on'
  | 'changed_files'
  | 'attempts'
>;

/** Where a task's change is now, and the command that takes it or takes it back. */
export function whereabouts(summary: Placed): string[] {
  const { task, result, applied, branch, patch, take_command, changed_files, attempts } = summary;
  const what = result === 'verified' ? 'the result' : 'the best attempt';
  const take = `take it with: ${take_command ?? (branch === null ? `git apply ${patch}` : `git merge ${branch}`)}`;
  if (summary.undone) return ['the result has been taken back with --undo'];
  if (applied) {
    const files = plural(changed_files.length, 'changed file');
    return [`${files} in your working tree, uncommitted; take the result back with: aac run --undo ${shortId(task)}`];
  }
  if (branch !== null) {
    const untouched = result === 'verified' ? '' : 'aac changed none of your files; ';
    return [
      `${untouched}${what} is on the branch ${branch}; see it with: git show ${branch}`,
      ...restsOn(summary),
      take,
    ];
  }
  if (patch !== undefined) return [`${what} was taken back, and is in ${patch}`, take];
  return result === 'exhausted' && attempts.length > 0
    ? ['no attempt changed a file, so there is no best attempt to keep']
    : [];
}

/** For a batch, whose table names the branches. */
export function branchLines(summaries: readonly TaskSummary[]): string[] {
  const kept = summaries.filter(({ branch }) => branch !== null);
  const resting = kept.filter(({ rests_on }) => rests_on?.length);
  const lacking = kept.some(({ rests_on }) => rests_on) ? ' (no branch holds your uncommitted work)' : '';
  return [
    ...resting.map((summary) => `${summary.name}: ${restsOn(summary)}; take it with: ${summary.take_command}`),
    ...(kept.length > resting.length ? [`take a result${lacking} with: git merge BRANCH`] : []),
  ];
}

/** What a branch lacks of the files that were checked. */
function restsOn({ rests_on, patch }: Placed): string[] {
  if (rests_on === undefined) return [];
  if (rests_on.length === 0)
    return ['it was checked together with your uncommitted work, which the branch does not hold'];
  return [
    `it rests on uncommitted or private files, which the branch does not hold: ${namePaths(rests_on.map(rawPath))}; the whole change is in ${patch}`,
  ];
}
