import { plainLine } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { type Column, formatTable } from '../../../system/text/table.js';
import { formatCost, formatDuration, formatPercent, plural } from '../../../system/text/units.js';
import { describeAdvice } from '../../learning/ladder/describe.js';
import { MIN_TASKS } from '../../learning/ladder/recommend.js';
import type { Answer, ModelResult, PairResult } from './answer.js';
import { terminalPlot } from './terminal-plot.js';
import { costPerSolvedText, falsePassText, gapText, harnessText, rangeText } from './wording.js';

const MODEL_COLUMNS: Column<ModelResult>[] = [
  { title: 'MODEL', cell: ({ model }) => model },
  { title: 'SOLVED', align: 'right', cell: ({ solved, tasks }) => `${solved}/${tasks}` },
  { title: '95% RANGE', align: 'right', cell: ({ interval }) => rangeText(interval) },
  { title: 'COST', align: 'right', cell: ({ cost }) => formatCost(cost) },
  { title: 'PER SOLVED', align: 'right', cell: costPerSolvedText },
  { title: 'TIME', align: 'right', cell: ({ duration_ms }) => formatDuration(duration_ms) },
  { title: 'HARNESS', cell: harnessText },
];

const PAIR_COLUMNS: Column<PairResult>[] = [
  { title: 'MODEL', cell: ({ model }) => model },
  { title: 'AGAINST', cell: ({ against }) => against },
  { title: 'WINS', align: 'right', cell: ({ wins }) => String(wins) },
  { title: 'LOSSES', align: 'right', cell: ({ losses }) => String(losses) },
  { title: 'THE GAP', cell: gapText },
];

export function answerText(answer: Answer): string {
  const { paired, tasks, models, pairs, spent } = answer;
  const spend = `The trial has spent ${formatCost(spent)}, and claims no saving.`;
  if (paired === 0) return `No task has a verdict for every model yet, so there is no table.\n${spend}`;
  const scope = paired === tasks.length ? plural(paired, 'task') : `${paired} of ${plural(tasks.length, 'task')}`;
  const example = tasks.find(({ tries }) => tries.some(({ solved }) => solved === false)) ?? tasks[0];
  return [
    `Every model tried the same ${scope}. TIME is the mean for one task.`,
    formatTable(MODEL_COLUMNS, models),
    pairs.length > 0 && formatTable(PAIR_COLUMNS, pairs),
    terminalPlot(models),
    falsePassText(answer.false_pass),
    ladderText(answer),
    `${spend}\nSee the attempts beside the real fix with \`aac trial --diff ${shortId(example?.commit ?? '')}\`.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function ladderText({ ladder, paired }: Answer): string {
  const { verdict, tasks, top_model, saving_against_top: saving } = ladder;
  if (verdict !== 'too_little_data') {
    const change = saving && `${formatPercent(Math.abs(saving))} ${saving < 0 ? 'more' : 'less'}`;
    const isSaid = !change || top_model === ladder.best_single?.model;
    const comparison = isSaid ? '' : `\nIt costs ~${change} than the top model, ${plainLine(top_model ?? '')}.`;
    return describeAdvice(ladder) + comparison;
  }
  if (paired >= MIN_TASKS)
    return `No ladder is fitted: only ${plural(tasks, 'task')} have a known cost. Set prices: in aac.yaml.`;
  return [
    `${plural(paired, 'task')} ${paired === 1 ? 'is' : 'are'} too few to fit a ladder, which takes ${MIN_TASKS}.`,
    'So few cannot show that two models are equally good: each true rate may lie',
    'anywhere in its range. For more tasks, raise --commits or the cap.',
  ].join('\n');
}
