import { quote } from 'shlex';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId, summaryLines } from '../../system/text/summary-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCost, plural } from '../../system/text/units.js';
import { UNPROVEN } from '../proof/proof.js';
import { capAdvice } from '../results/cap-advice.js';
import { answerAdvice, lastWordsLines, savingsLine } from '../results/closing-text.js';
import type { Savings } from '../results/savings.js';
import { isUnproven, type TaskSummary } from '../results/task-summary.js';
import { branchLines, whereabouts } from '../results/whereabouts.js';
import { approvalText } from './approvals.js';
import type { StoredBatch } from './batch-summary.js';
import { inOrder } from './graph.js';
import type { BatchRow } from './rows.js';
import { proofWords, resultWords } from './stage-words.js';

const COLUMNS: Column<BatchRow>[] = [
  { title: 'TASK', cell: ({ name }) => name, maxWidth: 24 },
  { title: 'RESULT', cell: resultWords },
  { title: 'PROOF', cell: proofWords },
  { title: 'COST', cell: ({ cost }) => (cost ? formatCost(cost) : ''), align: 'right' },
  { title: 'BRANCH', cell: ({ summary }) => summary?.branch ?? '' },
  { title: 'RUNG', cell: ({ summary }) => (summary?.cached ? 'reused' : (summary?.rung ?? '')) },
  { title: 'ATTEMPTS', cell: ({ summary }) => String(summary?.attempts.length || ''), align: 'right' },
  { title: 'GOAL', cell: ({ goal }) => goal, maxWidth: 48 },
];

export function batchTable({ tasks }: StoredBatch): string {
  return formatTable(COLUMNS, inOrder(tasks).order);
}

/** What follows the table: each stage's words, the totals, where the work is, and what to do next. */
export function batchLines(batch: StoredBatch): string[] {
  const { order } = inOrder(batch.tasks);
  const [totals, ...rest] = summaryLines({ ...batch, resume_command: undefined });
  const started = order.flatMap(({ summary }) => summary ?? []);
  return [
    ...order.flatMap((row) => stageLines(row, batch)),
    ...(batch.revisions ?? []).flatMap(({ stage, number, problem }) =>
      problem ? `${stage}: plan ${number} was not used: ${problem}` : [],
    ),
    ...(batch.result === 'verified' ? [] : [...branchLines(started), ...mergeAdvice(order)]),
    `in all: ${totals}`,
    ...rest,
    ...savingsLines(batch, started),
    ...(batch.workflow === undefined ? countLines(order) : workflowLines(batch)),
    ...nextSteps(batch),
  ].map(plainLine);
}

function stageLines(row: BatchRow, batch: StoredBatch): string[] {
  const { name, summary, state, waits_for = [], approvals = [], part_of, kind } = row;
  // An answer is a result, but a proposal is in the revisions and a workflow's answer is printed by itself.
  const isShown =
    kind === 'ask' && (part_of !== undefined || (batch.result === 'answered' && summary?.answer === batch.answer));
  const words = summary && !isShown && state !== 'waiting' ? lastWordsLines(summary) : [];
  return [
    ...words,
    ...(summary?.measured === undefined ? [] : [`it measures ${summary.measured}`]),
    ...(summary?.detail ? [summary.detail] : []),
    ...approvals.filter(({ decision }) => decision).map(approvalText),
    ...(state === 'held_back' ? [`held back by ${waits_for.join(', ')}`] : []),
  ].map((line) => `${name}: ${line}`);
}

/** A branch holds the work of its needs, so only the last of each line has to be merged. */
function mergeAdvice(order: readonly BatchRow[]): string[] {
  const covered = new Set<string>();
  const last: string[] = [];
  for (const { name, needs = [], state, summary } of order.toReversed()) {
    const branch = state === 'passed' ? summary?.branch : undefined;
    if (branch || covered.has(name)) for (const need of needs) covered.add(need);
    if (branch && !covered.has(name)) last.unshift(branch);
  }
  if (covered.size === 0 || order.some(({ part_of, name }) => part_of !== undefined && !covered.has(name))) return [];
  return [`take all that passed with: ${last.map((branch) => `git merge ${branch}`).join(' && ')}`];
}

function savingsLines({ cost, tasks }: StoredBatch, started: readonly TaskSummary[]): string[] {
  const total = (of: (savings: Savings) => number | null): number | null =>
    started.reduce<number | null>(
      (sum, { savings }) => (sum === null || of(savings) === null ? null : sum + (of(savings) ?? 0)),
      0,
    );
  const tried = started.filter(({ attempts }) => attempts.length > 0);
  const first = tried.find(({ savings }) => savings.method !== 'earlier_task') ?? tried[0];
  if (first === undefined) return [];
  const hasOneTop = tried.every(({ savings }) => savings.top_rung === first.savings.top_rung);
  const top = hasOneTop ? first.savings.top_rung : 'their top rungs';
  const savings = {
    ...first.savings,
    top_rung: tasks.some(({ needs }) => needs) ? `the same stages on ${top}` : top,
    top_rung_usd: total((each) => each.top_rung_usd),
    overhead_usd: total((each) => each.overhead_usd) ?? 0,
    net_usd: total((each) => each.net_usd),
  };
  return [savingsLine(cost, savings)];
}

function countLines(rows: readonly BatchRow[]): string[] {
  const own = rows.filter(({ part_of }) => part_of === undefined);
  const passed = own.filter(({ state }) => state === 'passed');
  const unproven = passed.filter(({ summary }) => summary && isUnproven(summary)).length;
  const areTasks = own.every(({ kind }) => kind === 'goal');
  const [what, how] = areTasks ? ['tasks', 'verified'] : ['stages', 'passed'];
  return [
    ...(passed.length > unproven || unproven === 0
      ? [`${passed.length - unproven} of ${own.length} ${what} ${how}`]
      : []),
    ...(unproven > 0 ? [`${unproven} of ${own.length} ${what} ${UNPROVEN}`] : []),
  ];
}

function workflowLines(batch: StoredBatch): string[] {
  const { workflow, result, proof = [], branch = null, applied = false, changed_files = [], tasks } = batch;
  const title = `workflow ${workflow} (${shortId(batch.batch)})`;
  if (result === 'answered') return [`${title} answered`];
  if (result !== 'verified')
    return [`${title} ${result === 'failed' ? 'failed' : 'is not finished'}; aac changed none of your files`];
  const place = whereabouts({ ...batch, task: batch.batch, result, branch, applied, changed_files, attempts: [] });
  return [
    `${title} ${isUnproven({ result, proof }) ? `${UNPROVEN},` : 'verified'} after ${plural(tasks.length, 'stage')}`,
    ...place,
  ];
}

export function nextSteps(batch: StoredBatch): string[] {
  const rows = batch.tasks;
  const asking = rows.flatMap(({ summary }) => (summary?.result === 'asked' ? summary : []));
  return [
    ...approvalAdvice(batch.batch, rows),
    ...asking.flatMap((summary) => answerAdvice(summary, asking.length > 1 ? summary.name : undefined)),
    ...(batch.resume_command ? [`resume with: ${batch.resume_command}`] : []),
    ...capAdvice(batch),
  ];
}

function approvalAdvice(batch: string, rows: readonly BatchRow[]): string[] {
  const waiting = rows.filter(({ state }) => state === 'waiting');
  return waiting.map(({ name }) => {
    const which = waiting.length > 1 ? ` ${quote(name)}` : '';
    return `${name} waits for approval: aac approve ${shortId(batch)}${which} (or add --reject "why")`;
  });
}
