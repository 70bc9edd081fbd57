import { plainLine } from '../../../system/text/plain-text.js';
import { type Column, formatTable } from '../../../system/text/table.js';
import { formatPercent, formatUsd, plural } from '../../../system/text/units.js';
import { formatRate } from '../rates.js';
import type { Advice } from './advice.js';
import { MIN_RESULTS, MIN_TASKS, type Recommendation } from './recommend.js';

const COLUMNS: Column<Recommendation['rungs'][number]>[] = [
  { title: 'RUNG', cell: ({ model }) => model },
  { title: 'REACHED', align: 'right', cell: ({ reached }) => formatPercent(reached) },
  { title: 'RESULTS', align: 'right', cell: ({ results }) => String(results) },
];

export function describeAdvice({ green_suite: green, ...advice }: Advice): string {
  if (green === undefined || advice.verdict === 'too_little_data') return describeRecommendation(advice);
  return [
    describeRecommendation(advice),
    [
      `That ${formatPercent(advice.false_pass)} is assumed, for a test that fails before the work. --false-pass gives yours.`,
      `A suite that is already green passes ${formatPercent(green.false_pass)} of real wrong patches. With that check:`,
    ].join('\n'),
    describeRecommendation(green),
  ].join('\n\n');
}

function describeRecommendation(advice: Recommendation): string {
  const { too_few_results: rare, expected, best_single: top } = advice;
  const leftOut = rare.length > 0 ? [`With fewer than ${MIN_RESULTS} results: ${plainLine(rare.join(', '))}.`] : [];
  if (advice.verdict === 'too_little_data' || expected === null || top === null) {
    return [
      `There is too little data to tell: ${plural(advice.tasks, 'task')}.`,
      `It takes ${MIN_TASKS}, and ${MIN_RESULTS} results for each model to compare.`,
      '`aac trial` makes them from your git history. `aac run` and --outcomes count too.',
      ...leftOut,
      ...(top ? [`The best single model so far is ${plainLine(top.model)}.`] : []),
    ].join('\n');
  }
  const change = `${formatPercent(Math.abs(expected.saving))} ${expected.saving < 0 ? 'more' : 'less'}`;
  const isTop = advice.ladder.length === 1 && advice.ladder[0] === top.model;
  const goal = advice.target === null ? 'the best single model' : `the target of ${formatRate(advice.target)}`;
  const comparison = [
    `Best single model: ${plainLine(top.model)}, ~${formatRate(top.solve_rate)} at ~${formatUsd(top.cost_usd)}. This costs ~${change}.`,
    `The chance that it is within one point of ${goal}, or above, is ~${formatPercent(expected.chance_of_goal)}.`,
  ];
  return [
    `${openingOf(advice, isTop)}--models ${plainLine(advice.ladder.join(','))}\n`,
    ...(advice.ladder.length > 1 ? [`${formatTable(COLUMNS, advice.rungs)}\n`] : []),
    `It solves ~${formatRate(expected.solve_rate)} at ~${formatUsd(expected.cost_usd)} a task.`,
    ...(isTop ? [] : comparison),
    ...leftOut,
    ...(advice.inferred > 0
      ? [
          `Not every model tried every task: ${formatRate(advice.inferred)} of the results are inferred from the others.`,
        ]
      : []),
    `Estimated from ${plural(advice.tasks, 'task')}, for a verifier that passes ${formatPercent(advice.false_pass)} of failures.`,
  ].join('\n');
}

function openingOf({ verdict, target }: Recommendation, isTop: boolean): string {
  if (verdict === 'target_out_of_reach') return `No ladder reaches ${formatRate(target ?? 1)}. This comes nearest:\n`;
  if (verdict === 'ladder') return '';
  return `One model alone is best: ${isTop ? 'no ladder matches it for less' : 'it is enough, and no ladder pays'}.\n`;
}
