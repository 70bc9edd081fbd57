import type { OutcomeTable, TaskRow } from '../outcomes/table.js';
import { sum } from '../statistics.js';

/** Levels of ease, in standard deviations. */
const LEVELS = Array.from({ length: 21 }, (_, index) => (index - 10) * 0.3);
const LEVEL_WEIGHTS = shares(LEVELS.map((level) => Math.exp(-(level ** 2) / 2)));
/** A table with gaps needs many rounds, and has so few patterns of results that they are cheap. */
const ROUNDS = { least: 30, most: 1000, cellsInAll: 150_000 };
/**
 * Priors, in log-odds. They matter only where the data says little, as when a top rung sees only the hard tasks.
 * Too narrow a spread would then make that rung look weak and have it dropped, so a wide one is the safe side.
 */
const SKILL_VARIANCE = 100;
const SPREAD = { mean: 4, variance: 0.25 };

/** Why models fail on the same tasks: a task has a level of ease, and a model a chance at each level (a Rasch model). */
export interface Difficulty {
  /** By model, then level. */
  chances: number[][];
  /** By task, then level: how likely the task is to be of that level, given its results. */
  levels: number[][];
}

/** Expectation-maximisation. A result that is missing because a cheaper rung had passed does not bias it. */
export function fitDifficulty({ models, tasks }: OutcomeTable): Difficulty {
  const patterns = patternsOf(tasks);
  const affordable = Math.round(ROUNDS.cellsInAll / (patterns.length * models.length || 1));
  const rounds = Math.min(ROUNDS.most, Math.max(ROUNDS.least, affordable));
  let skills = models.map(() => 0);
  let spread = SPREAD.mean;
  for (let round = 0; ; round += 1) {
    const chances = skills.map((skill) => LEVELS.map((level) => 1 / (1 + Math.exp(-skill - spread * level))));
    if (round === rounds) return { chances, levels: tasks.map((task) => levelsOf(task, chances)) };
    const levels = patterns.map((pattern) => levelsOf(pattern, chances).map((share) => share * pattern.count));

    let [spreadSlope, spreadCurve] = [(SPREAD.mean - spread) / SPREAD.variance, 1 / SPREAD.variance];
    skills = skills.map((skill, model) => {
      let [slope, curve] = [-skill / SKILL_VARIANCE, 1 / SKILL_VARIANCE];
      const { tried, solved } = countsByLevel(patterns, levels, model);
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

/** One task for each different pattern of results, with how many have it. */
function patternsOf(tasks: TaskRow[]): (TaskRow & { count: number })[] {
  const patterns = new Map<string, TaskRow & { count: number }>();
  for (const task of tasks) {
    const key = task.cells.map((cell) => cell?.solved).join();
    patterns.set(key, { ...task, count: (patterns.get(key)?.count ?? 0) + 1 });
  }
  return [...patterns.values()];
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
