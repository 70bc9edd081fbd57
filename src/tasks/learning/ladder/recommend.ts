import { type OutcomeTable, resultsOfModel } from '../outcomes/table.js';
import { mean, normalBelow } from '../statistics.js';
import { weighted } from './difficulty.js';
import { type Scenarios, scenariosOf } from './scenarios.js';
import { type Ladder, progressOf, searchLadders } from './search.js';

export const MIN_TASKS = 20;
/** A model with fewer results is left out. */
export const MIN_RESULTS = 10;
/** Solve rates this near count as a match. */
export const ONE_POINT = 0.01;
/** What falling short is taken to cost, and what each rung's time does, as shares of the best single model's cost. */
const SHORTFALL_CHARGE = 0.25;
const RUNG_CHARGE = 0.01;
const ROUNDING = 1e-9;

export interface Goal {
  falsePass: number;
  /** Default: the solve rate of the best single model. */
  target?: number;
}

export interface Estimate {
  solve_rate: number;
  cost_usd: number;
}

export interface Recommendation {
  ladder: string[];
  verdict: 'ladder' | 'single_model' | 'too_little_data' | 'target_out_of_reach';
  tasks: number;
  /** The share of results that are inferred, because that model did not try that task. */
  inferred: number;
  false_pass: number;
  target: number | null;
  /** Estimates for one task. `chance_of_goal` is that the true solve rate is within a point of the goal, or above. */
  expected: (Estimate & { saving: number; chance_of_goal: number }) | null;
  best_single: (Estimate & { model: string }) | null;
  rungs: { model: string; results: number; reached: number }[];
  too_few_results: string[];
}

/** The ladder that is expected to reach the goal at the lowest cost, the risk of falling short included. */
export function recommendLadder(table: OutcomeTable, goal: Goal): Recommendation {
  return recommenderFor(table)(goal);
}

/** Does the slow part once, for any number of goals. */
export function recommenderFor(table: OutcomeTable): (goal: Goal) => Recommendation {
  const rare = table.models.filter((_, model) => resultsOfModel(table, model).length < MIN_RESULTS);
  const scenarios = scenariosOf(rare.length === table.models.length ? table : without(table, rare));
  return (goal) => recommend(table, scenarios, rare, goal);
}

function recommend(table: OutcomeTable, scenarios: Scenarios, rare: string[], goal: Goal): Recommendation {
  const isTooLittle =
    table.tasks.length < MIN_TASKS || table.models.length - rare.length < Math.min(2, table.models.length);
  const inferred = mean(table.tasks.flatMap(({ cells }) => cells.map((cell) => Number(cell === undefined))));
  const about = { tasks: table.tasks.length, inferred, false_pass: goal.falsePass, target: goal.target ?? null };
  const top = bestSingle(scenarios);
  if (top === undefined) {
    const nothing = { expected: null, best_single: null, rungs: [], too_few_results: rare };
    return { ladder: [], verdict: 'too_little_data', ...about, ...nothing };
  }
  const chanceOf = (ladder: Ladder): number => chanceOfGoal(ladder, top, scenarios, goal);
  const { chosen, reaches } = isTooLittle ? { chosen: top, reaches: true } : choose(scenarios, top, goal, chanceOf);
  const kind = chosen.rungs.length > 1 ? 'ladder' : 'single_model';
  return {
    ladder: chosen.rungs.map(({ name }) => name),
    verdict: isTooLittle ? 'too_little_data' : reaches ? kind : 'target_out_of_reach',
    ...about,
    expected: {
      ...estimateOf(chosen),
      saving: top.usd > 0 ? 1 - chosen.usd / top.usd : 0,
      chance_of_goal: chanceOf(chosen),
    },
    best_single: { model: top.rungs[0]?.name ?? '', ...estimateOf(top) },
    rungs: chosen.rungs.map(({ name, results }, place) => ({
      model: name,
      results,
      reached: weighted(progressOf(chosen.rungs.slice(0, place), scenarios, goal.falsePass).goesOn, scenarios.recorded),
    })),
    too_few_results: rare,
  };
}

function choose(
  scenarios: Scenarios,
  top: Ladder,
  { falsePass, target }: Goal,
  chanceOf: (ladder: Ladder) => number,
): { chosen: Ladder; reaches: boolean } {
  const mayCostMore = target !== undefined && target > top.solveRate;
  const ladders = searchLadders(scenarios, falsePass, mayCostMore ? Number.POSITIVE_INFINITY : top.usd);
  const needed = (target ?? top.solveRate) - ROUNDING;
  const enough = ladders.filter(({ solveRate }) => solveRate >= needed).sort((a, b) => a.usd - b.usd);
  if (enough.length === 0 && target !== undefined) {
    const worth = ({ solveRate, rungs }: Ladder): number => solveRate - ROUNDING * rungs.length;
    return { chosen: ladders.reduce((best, next) => (worth(next) > worth(best) ? next : best)), reaches: false };
  }
  // Free models must still be told apart by their risk and their number.
  const unit = top.usd || ROUNDING;
  const chargeFor = (ladder: Ladder): number =>
    ladder.usd + unit * (SHORTFALL_CHARGE * (1 - chanceOf(ladder)) + RUNG_CHARGE * ladder.rungs.length);
  let best = { chosen: top, charge: target === undefined ? chargeFor(top) : Number.POSITIVE_INFINITY };
  for (const ladder of enough) {
    if (ladder.usd >= best.charge) break;
    const charge = chargeFor(ladder);
    if (charge < best.charge) best = { chosen: ladder, charge };
  }
  return { chosen: best.chosen, reaches: true };
}

/** By the record, since shrinking must not split a tie: of two that solved as many, the cheaper is better. */
function bestSingle(scenarios: Scenarios): Ladder | undefined {
  const recordOf = ({ rungs: [model] }: Ladder): number =>
    Math.round(weighted(model?.solved ?? [], scenarios.recorded) / ROUNDING);
  return searchLadders(scenarios, 0, -1).sort((a, b) => recordOf(b) - recordOf(a) || a.usd - b.usd)[0];
}

/** Against the best single model it is the difference on each task that varies, and that varies far less. */
function chanceOfGoal(ladder: Ladder, top: Ladder, scenarios: Scenarios, { falsePass, target }: Goal): number {
  const rival = target === undefined ? top.rungs[0] : undefined;
  if (ladder.rungs.length === 1 && ladder.rungs[0] === rival) return 1;
  const { solved } = progressOf(ladder.rungs, scenarios, falsePass);
  let meanGain = 0;
  let meanSquare = 0;
  for (let at = 0; at < scenarios.recorded.length; at += 1) {
    const gain = (solved[at] ?? 0) - (rival?.solved[at] ?? 0);
    meanGain += (scenarios.recorded[at] ?? 0) * gain;
    meanSquare += (scenarios.recorded[at] ?? 0) * gain ** 2;
  }
  const variance = meanSquare - meanGain ** 2;
  const results = Math.min(...[...ladder.rungs, ...(rival ? [rival] : [])].map((model) => model.results));
  // One imagined disagreement keeps a short, spotless record from looking certain.
  const error = Math.sqrt((variance + 1 / results) / results);
  return normalBelow((ladder.solveRate - (target ?? top.solveRate) + ONE_POINT) / error);
}

function without({ models, tasks }: OutcomeTable, names: readonly string[]): OutcomeTable {
  const isKept = (_: unknown, model: number): boolean => !names.includes(models[model] ?? '');
  const kept = tasks.map(({ id, cells }) => ({ id, cells: cells.filter(isKept) }));
  return { models: models.filter(isKept), tasks: kept.filter(({ cells }) => cells.some(Boolean)) };
}

function estimateOf({ solveRate, usd }: Ladder): Estimate {
  return { solve_rate: solveRate, cost_usd: usd };
}
