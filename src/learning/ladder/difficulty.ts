import type { OutcomeTable, TaskRow } from '../outcomes/table.js';
import { sum } from '../statistics.js';

/** Levels of ease, in standard deviations. */
const LEVELS = Array.from({ length: 21 }, (_, index) => (index - 10) * 0.3);
const LEVEL_WEIGHTS = shares(LEVELS.map((level) => Math.exp(-(level ** 2) / 2)));
const ROUNDS = 30;
/** Priors, in log-odds. They matter only where the data says little, as when a top rung sees only the hard tasks. */
const SKILL_VARIANCE = 25;
const SPREAD = { mean: 2.5, variance: 1 };

/** Why models fail on the same tasks: a task has a level of ease, and a model a chance at each level (a Rasch model). */
export interface Difficulty {
  /** By model, then level. */
  chances: number[][];
  /** By task, then level: how likely the task is to be of that level, given its results. */
  levels: number[][];
}

/** Expectation-maximisation. A result that is missing because a cheaper rung had passed does not bias it. */
export function fitDifficulty({ models, tasks }: OutcomeTable): Difficulty {
  let skills = models.map(() => 0);
  let spread = SPREAD.mean;
  for (let round = 0; ; round += 1) {
    const chances = skills.map((skill) => LEVELS.map((level) => 1 / (1 + Math.exp(-skill - spread * level))));
    const levels = tasks.map((task) => levelsOf(task, chances));
    if (round === ROUNDS) return { chances, levels };

    let [spreadSlope, spreadCurve] = [(SPREAD.mean - spread) / SPREAD.variance, 1 / SPREAD.variance];
    skills = skills.map((skill, model) => {
      let [slope, curve] = [-skill / SKILL_VARIANCE, 1 / SKILL_VARIANCE];
      const { tried, solved } = countsByLevel(tasks, levels, model);
      LEVELS.forEach((level, index) => {
        const [chance = 0, tries = 0] = [chances[model]?.[index], tried[index]];
        const [surprise, information] = [(solved[index] ?? 0) - tries * chance, tries * chance * (1 - chance)];
        slope += surprise;
        curve += information;
        spreadSlope += surprise * level;
        spreadCurve += information * level ** 2;
      });
      return skill + boundedStep(slope / curve);
    });
    spread = Math.max(0, spread + boundedStep(spreadSlope / spreadCurve));
  }
}

export function weighted(values: ArrayLike<number>, weights: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < weights.length; index += 1) total += (values[index] ?? 0) * (weights[index] ?? 0);
  return total;
}

function levelsOf({ cells }: TaskRow, chances: number[][]): number[] {
  const likelihoods = [...LEVEL_WEIGHTS];
  cells.forEach((cell, model) => {
    const own = chances[model];
    if (cell === undefined || own === undefined) return;
    for (let level = 0; level < own.length; level += 1) {
      const chance = own[level] ?? 0;
      // Doubling keeps a product over hundreds of models within range.
      likelihoods[level] = (likelihoods[level] ?? 0) * 2 * (cell.solved * chance + (1 - cell.solved) * (1 - chance));
    }
  });
  return shares(likelihoods);
}

function countsByLevel(tasks: TaskRow[], levels: number[][], model: number): Record<'tried' | 'solved', Float64Array> {
  const [tried, solved] = [new Float64Array(LEVELS.length), new Float64Array(LEVELS.length)];
  tasks.forEach(({ cells }, task) => {
    const [cell, own] = [cells[model], levels[task]];
    if (cell === undefined || own === undefined) return;
    for (let level = 0; level < own.length; level += 1) {
      tried[level] = (tried[level] ?? 0) + (own[level] ?? 0);
      solved[level] = (solved[level] ?? 0) + (own[level] ?? 0) * cell.solved;
    }
  });
  return { tried, solved };
}

function shares(values: number[]): number[] {
  const total = sum(values);
  return values.map((value) => (total > 0 ? value / total : 1 / values.length));
}

/** Newton's method overshoots far from the answer. */
function boundedStep(step: number): number {
  return Math.max(-1, Math.min(1, step));
}
