import { plainLine } from '../../system/text/plain-text.js';
import { type Column, formatTable } from '../../system/text/table.js';
import { formatCount, formatDuration, formatPercent, formatUsd, plural } from '../../system/text/units.js';
import { formatPoints, formatRate } from '../learning/rates.js';
import type { OutcomesReport, Strategy, StrategyName } from './outcomes-benchmark.js';
import type { Interval } from './score.js';
import type { RuleScore, TrajectoriesReport } from './trajectories-benchmark.js';

export const STRATEGY_LABELS: Record<StrategyName, string> = {
  fitted_ladder: 'aac: fitted ladder',
  given_ladder: 'aac: every rung',
  learned_policy: 'aac: learned policy',
  always_top: 'always top',
  always_cheapest: 'always cheapest',
  cheapest_matching: 'cheapest matching',
  random_mix: 'random mix',
  oracle: 'oracle',
};

const percent = (share: number): string => String(Math.round(share * 100) || 0);
const COLUMNS: Column<Strategy>[] = [
  { title: 'STRATEGY', cell: ({ name }) => STRATEGY_LABELS[name] },
  { title: 'SOLVED', cell: ({ solve_rate }) => withInterval(solve_rate, formatRate, percent) },
  { title: 'COST A TASK', cell: ({ cost_usd }) => withInterval(cost_usd, formatUsd, (usd) => formatUsd(usd).slice(1)) },
  {
    title: 'POINTS VS TOP',
    cell: ({ solve_rate_change }) => withInterval(solve_rate_change, formatPoints, formatPoints),
  },
  { title: 'NET SAVING', cell: ({ saving }) => withInterval(saving, formatPercent, percent) },
];

export function describeOutcomes(report: OutcomesReport): string {
  const { tasks, models, seed, folds, repeats, results } = report;
  const strategies = results[0]?.strategies ?? [];
  const modelOf = (name: StrategyName): string => plainLine(strategies.find((s) => s.name === name)?.models[0] ?? '');
  const overheads = results.flatMap((result) => result.strategies.map(({ overhead_ms }) => overhead_ms));
  const size = `${plural(tasks, 'task')}, ${plural(models.length, 'model')}`;
  return [
    report.simulated ? `SIMULATED (seed ${seed}): ${size}, all made up. It is no evidence of a saving.` : `${size}.`,
    `Top: ${modelOf('always_top')}. Cheapest: ${modelOf('always_cheapest')}.`,
    `Cheapest within one point of the top: ${modelOf('cheapest_matching')}.`,
    ...(report.tasks_left_out > 0 ? [`Left out, for a missing result: ${plural(report.tasks_left_out, 'task')}.`] : []),
    ...(report.too_little_data ? ['There is too little data to fit a ladder, so each fold uses its best model.'] : []),
    ...results.flatMap(({ false_pass, strategies }) => [
      `\nWith a verifier that passes ${formatPercent(false_pass)} of failures:`,
      formatTable(COLUMNS, strategies),
      ...strategies.flatMap(remarksOn),
    ]),
    `\nThe fitted ladder is cross-validated (${folds} folds, ${plural(repeats, 'repeat')}). Brackets are 95% intervals.`,
    `Overhead is measured: at most ${formatDuration(Math.max(...overheads))} a task, subtracted at ${formatUsd(report.hourly_rate_usd)} an hour.`,
  ].join('\n');
}

export function describeTrajectories(report: TrajectoriesReport): string {
  const { runs, solved, failed_steps, missed } = report;
  const saved = ({ steps_saved }: RuleScore): string =>
    `${formatCount(steps_saved)} (${formatRate(steps_saved / Math.max(1, failed_steps))})`;
  const rows: [string, (score: RuleScore) => string | number][] = [
    ['failed runs caught', (score) => score.failed_caught],
    ['failed runs stopped', (score) => score.failed_stopped],
    ['steps saved in failed runs', saved],
    ['solved runs wrongly nudged or stopped', (score) => score.solved_nudged],
    ['solved runs wrongly stopped', (score) => score.solved_stopped],
  ];
  const columns: Column<(typeof rows)[number]>[] = [
    { title: '', cell: ([label]) => label },
    { title: 'AAC', align: 'right', cell: ([, read]) => String(read(report.rules)) },
    { title: 'PLAIN RULE', align: 'right', cell: ([, read]) => String(read(report.plain_rule)) },
  ];
  return [
    `${plural(runs, 'run')}: ${formatCount(solved)} solved, and ${formatCount(runs - solved)} failed in ${plural(failed_steps, 'step')}.\n`,
    formatTable(columns, rows),
    `\nRuns that only the plain rule catches: ${missed}. It stops at once; aac nudges first.`,
    'A recorded agent cannot heed a nudge, so only stops count as saved steps.',
    `Overhead is measured: ${formatDuration(report.overhead_ms_per_step)} a step.`,
  ].join('\n');
}

function remarksOn({ name, models, late, warning, saving }: Strategy): string[] {
  const label = STRATEGY_LABELS[name];
  return [
    ...(name === 'fitted_ladder' ? [`Fitted most often: ${plainLine(models.join(','))}`] : []),
    ...(late
      ? [
          `Over its last ${plural(late.tasks, 'task')}, the learned policy costs ${formatRate(Math.abs(late.saving))} ${late.saving < 0 ? 'more' : 'less'}.`,
        ]
      : []),
    ...(warning ? [`${warning}: "${label}" costs ${formatRate(-saving.mean)} more than the top model alone.`] : []),
  ];
}

function withInterval(
  { mean, low, high }: Interval,
  format: (n: number) => string,
  brief: (n: number) => string,
): string {
  return low === high ? format(mean) : `${format(mean)} [${brief(low)}, ${brief(high)}]`;
}
