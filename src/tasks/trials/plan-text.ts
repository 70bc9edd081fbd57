import type { DropReason } from '../../store/trial-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatTime, formatUsd, plural } from '../../system/text/units.js';
import { subjectOf } from './mining/history.js';
import { isBroken, type MinedTask, type Yield } from './mining/mine.js';
import type { ArmEstimate, Estimate } from './plan-trial.js';

/** In the order in which a commit meets them. */
export const REASONS: Record<DropReason, string> = {
  too_old: 'older than --since',
  no_parent: 'no parent to start from',
  no_tests: 'no test is changed',
  no_source: 'no source is changed',
  no_message: 'no message to use as a goal',
  backport: 'a backport of another task',
  unfair: 'the tests need a name or text that the message does not give',
  passes_before: "the tests pass on the parent's source too",
  fails_after: "the tests fail on the commit's own source",
  cannot_run: 'the check cannot run',
  timed_out: 'the check takes longer than --verify-timeout',
  flaky: 'the tests give different results twice',
};

const TASK_COLUMNS: Column<MinedTask>[] = [
  { title: 'COMMIT', cell: ({ commit }) => shortId(commit) },
  { title: 'DAY', cell: ({ time }) => formatTime(time).slice(0, 10) },
  { title: 'GOAL', cell: ({ goal }) => preview(subjectOf({ message: goal })), maxWidth: 58 },
];

const ESTIMATE_COLUMNS: Column<ArmEstimate>[] = [
  { title: 'MODEL', cell: ({ model }) => model },
  { title: 'AGENT', cell: ({ agent }) => agent },
  { title: 'TRIES', align: 'right', cell: ({ tries }) => String(tries) },
  { title: 'EACH', align: 'right', cell: ({ expected_usd }) => roughly(expected_usd) },
  {
    title: 'FROM',
    cell: ({ basis }) =>
      ({ history: 'its earlier tasks', list_price: 'a typical task at list price', unknown: 'no known price' })[basis],
  },
];

export function tasksText(tasks: readonly MinedTask[]): string {
  return formatTable(TASK_COLUMNS, tasks);
}

/** How many commits were dropped for each reason that any was. */
export function dropCounts({ dropped }: Yield): Partial<Record<DropReason, number>> {
  const counts = Object.keys(REASONS).map((key) => [key, dropped.filter(({ reason }) => reason === key).length]);
  return Object.fromEntries(counts.filter(([, count]) => count !== 0));
}

export function yieldText(found: Yield): string {
  const { tasks, dropped } = found;
  const count = tasks.length === 0 ? 'no usable task' : plural(tasks.length, 'task');
  return [
    `Found ${count} in ${plural(tasks.length + dropped.length, 'commit')}.${dropped.length > 0 ? ' Dropped:' : ''}`,
    ...Object.entries(dropCounts(found)).map(
      ([key, each]) => `${String(each).padStart(5)}  ${REASONS[key as DropReason]}`,
    ),
    ...(tasks.length === 0 ? [whyNoTask(found)] : []),
  ].join('\n');
}

export function whyNoTask({ dropped }: Yield): string {
  const broken = dropped.find(isBroken);
  if (broken) {
    const remedy =
      'Install the dependencies, or give a --verify that only runs the tests; see also --setup and --carry.';
    return `At ${shortId(broken.commit)}, ${plainLine(broken.detail ?? REASONS[broken.reason])}\n${remedy}`;
  }
  const rule = 'A task is a commit that changes source and tests, and whose tests fail without it.';
  if (dropped.length === 0) return `This repository has no commit yet. ${rule}`;
  const isAll = dropped.some(({ reason }) => reason === 'no_parent');
  const isOld = dropped.some(({ reason }) => reason === 'too_old');
  const further = isOld ? 'Try an earlier --since.' : 'Try more --commits.';
  return `${rule}\n${isAll ? 'That is the whole history; for a shallow clone, run `git fetch --unshallow`.' : further}`;
}

export function estimateText({ models, tries, done, spent_usd, expected_usd }: Estimate, capUsd?: number): string {
  const isOver = capUsd !== undefined && spent_usd + (expected_usd ?? 0) > capUsd;
  return [
    formatTable(ESTIMATE_COLUMNS, models),
    '',
    `Expected cost: ${roughly(expected_usd)} for ${triesText(tries)}${expected_usd === null ? '' : ' (an estimate)'}.`,
    ...(done > 0 || spent_usd > 0
      ? [`Done before: ${triesText(done)}. The ${formatUsd(spent_usd)} spent so far counts towards the cap.`]
      : []),
    ...(isOver
      ? [`The cap of ${formatUsd(capUsd)} may end the trial early. The finished tasks still make a table.`]
      : []),
  ].join('\n');
}

export function triesText(count: number): string {
  return count === 1 ? '1 try' : `${count} tries`;
}

function roughly(usd: number | null): string {
  return usd === null ? 'unknown' : `~${formatUsd(usd)}`;
}
