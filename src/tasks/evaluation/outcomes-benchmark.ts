import type { RunContext } from '../../runs/context.js';
import { SetupError } from '../../system/setup-error.js';
import { MIN_TASKS } from '../learning/ladder/recommend.js';
import type { OutcomeTable } from '../learning/outcomes/table.js';
import { oracle, randomMix, type Singles, singleModels } from './baselines.js';
import { type ColdStart, coldStart } from './cold-start.js';
import { type Course, crossValidate, FOLDS, type Split, splitsOf, tryLadder } from './cross-validate.js';
import { type Score, scoreOf } from './score.js';
import { type FullTask, meanTrial, type Trial } from './trial.js';

const LOSS = 'NET_SAVINGS_NEGATIVE';
/** Less than this is rounding, not a loss. */
const ROUNDING = 1e-9;

export type StrategyName =
  | 'fitted_ladder'
  | 'given_ladder'
  | 'learned_policy'
  | 'always_top'
  | 'always_cheapest'
  | 'cheapest_matching'
  | 'random_mix'
  | 'oracle';

export interface Strategy extends Score, Partial<Omit<ColdStart, 'trials'>> {
  name: StrategyName;
  /** Whether the controller ran it. The others are what it is held against. */
  controlled: boolean;
  /** For the fitted ladder, the one that most folds chose. */
  models: string[];
  top_share?: number;
  warning?: typeof LOSS;
}

export interface OutcomesReport {
  simulated: boolean;
  seed: number;
  tasks: number;
  /** Tasks that some model has no result for. */
  tasks_left_out: number;
  folds: number;
  repeats: number;
  policy: string;
  hourly_rate_usd: number;
  /** Whether the folds are too small to fit a ladder, so that the fitted one is only their best model. */
  too_little_data: boolean;
  models: { model: string; solve_rate: number; cost_usd: number }[];
  results: { false_pass: number; strategies: Strategy[] }[];
}

export interface BenchmarkOptions {
  falsePasses: readonly number[];
  /** Whether the table's models are a ladder, cheapest first, for the policies to climb. */
  isLadder: boolean;
  simulated: boolean;
  repeats: number;
  seed: number;
  hourlyRateUsd: number;
}

export function benchmarkOutcomes(context: RunContext, all: OutcomeTable, options: BenchmarkOptions): OutcomesReport {
  const table = { ...all, tasks: all.tasks.filter((task): task is FullTask => !task.cells.includes(undefined)) };
  if (table.tasks.length < FOLDS) {
    const found = `only ${table.tasks.length} of the ${all.tasks.length} tasks have a result for every model`;
    throw new SetupError(`${found}, and a benchmark needs ${FOLDS}; add tasks, or name fewer --models`);
  }
  const singles = singleModels(table);
  const splits = splitsOf(table, options.repeats, options.seed);
  return {
    simulated: options.simulated,
    seed: options.seed,
    tasks: table.tasks.length,
    tasks_left_out: all.tasks.length - table.tasks.length,
    folds: FOLDS,
    repeats: options.repeats,
    policy: context.policy.name,
    hourly_rate_usd: options.hourlyRateUsd,
    too_little_data: table.tasks.length - Math.ceil(table.tasks.length / FOLDS) < MIN_TASKS,
    models: singles.all.map(({ model, solved, usd }) => ({ model, solve_rate: solved, cost_usd: usd })),
    results: options.falsePasses.map((falsePass) => ({
      false_pass: falsePass,
      strategies: strategiesOn({ context, table, falsePass }, singles, splits, options),
    })),
  };
}

function strategiesOn(course: Course, singles: Singles, splits: Split[], options: BenchmarkOptions): Strategy[] {
  const { table, context } = course;
  const { top, cheapest, matching } = singles;
  const baseline = (name: StrategyName, models: string[], trials: Trial[]): Strategy => ({
    name,
    controlled: false,
    models,
    ...scoreOf(trials, top.trials, options.hourlyRateUsd, options.seed),
  });
  const controlled = (name: StrategyName, models: string[], trials: Trial[]): Strategy => {
    const scored = baseline(name, models, trials);
    return { ...scored, controlled: true, warning: scored.saving.mean < -ROUNDING ? LOSS : undefined };
  };
  const onGivenLadder = (): Strategy[] => {
    const given = table.tasks.map((task) => tryLadder(course, context.policy, table.models, task));
    const { trials, ...learning } = coldStart(course, top.model, options.repeats, options.seed);
    return [
      controlled('given_ladder', table.models, given),
      { ...controlled('learned_policy', table.models, trials), ...learning },
    ];
  };
  const fitted = crossValidate(course, context.policy, splits);
  const mix = randomMix(singles, meanTrial(fitted.trials).usd);
  return [
    controlled('fitted_ladder', commonest(fitted.ladders), fitted.trials),
    ...(options.isLadder ? onGivenLadder() : []),
    baseline('always_top', [top.model], top.trials),
    baseline('always_cheapest', [cheapest.model], cheapest.trials),
    baseline('cheapest_matching', [matching.model], matching.trials),
    { ...baseline('random_mix', [cheapest.model, top.model], mix.trials), top_share: mix.topShare },
    baseline('oracle', [], oracle(table)),
  ];
}

function commonest(ladders: string[][]): string[] {
  const timesChosen = (ladder: string[]): number => ladders.filter((other) => other.join() === ladder.join()).length;
  return ladders.reduce((best, ladder) => (timesChosen(ladder) > timesChosen(best) ? ladder : best));
}
