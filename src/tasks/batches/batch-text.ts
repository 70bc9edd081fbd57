import { plainLine } from '../../system/text/plain-text.js';
import { summaryLines } from '../../system/text/summary-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatCost } from '../../system/text/units.js';
import { UNPROVEN } from '../proof/proof.js';
import { capAdvice } from '../results/cap-advice.js';
import { savingsLine } from '../results/closing-text.js';
import type { Savings } from '../results/savings.js';
import { isUnproven } from '../results/task-summary.js';
import { branchLines } from '../results/whereabouts.js';
import type { BatchRow, StoredBatch } from './batch.js';

export function batchTable({ tasks }: StoredBatch): string {
  return formatTable<BatchRow>(
    [
      { title: 'TASK', cell: ({ name }) => name, maxWidth: 24 },
      {
        title: 'RESULT',
        cell: ({ summary }) =>
          summary && isUnproven(summary) ? UNPROVEN : (summary?.result.replace('_', ' ') ?? 'not started'),
      },
      { title: 'RUNG', cell: ({ summary }) => (summary?.cached ? 'reused' : (summary?.rung ?? '')) },
      { title: 'ATTEMPTS', cell: ({ summary }) => String(summary?.attempts.length ?? ''), align: 'right' },
      { title: 'COST', cell: ({ summary }) => (summary ? formatCost(summary.cost) : ''), align: 'right' },
      { title: 'BRANCH', cell: ({ summary }) => summary?.branch ?? '' },
      { title: 'GOAL', cell: ({ goal }) => goal, maxWidth: 48 },
    ],
    tasks,
  );
}

export function batchLines(batch: StoredBatch): string[] {
  const started = batch.tasks.flatMap(({ summary }) => summary ?? []);
  const total = (of: (savings: Savings) => number | null): number | null =>
    started.reduce<number | null>(
      (sum, { savings }) => (sum === null || of(savings) === null ? null : sum + (of(savings) ?? 0)),
      0,
    );
  const first = started.find(({ cached }) => !cached) ?? started[0];
  const savings = first && {
    ...first.savings,
    top_rung_usd: total((each) => each.top_rung_usd),
    overhead_usd: total((each) => each.overhead_usd) ?? 0,
    net_usd: total((each) => each.net_usd),
  };
  const unproven = started.filter(isUnproven).length;
  const verified = started.filter(({ result }) => result === 'verified').length - unproven;
  const [totals, ...rest] = summaryLines(batch);
  return [
    ...started.flatMap(({ name, detail }) => (detail ? [`${name}: ${detail}`] : [])),
    ...branchLines(started),
    `in all: ${totals}`,
    ...rest,
    ...capAdvice(batch),
    ...(savings ? [savingsLine(batch.cost, savings)] : []),
    ...(verified > 0 || unproven === 0 ? [`${verified} of ${batch.tasks.length} tasks verified`] : []),
    ...(unproven > 0 ? [`${unproven} of ${batch.tasks.length} tasks ${UNPROVEN}`] : []),
  ].map(plainLine);
}
