import { type OutcomeTable, resultsOfModel } from '../outcomes/table.js';
import { mean, sum } from '../statistics.js';
import { completeTasks } from './complete.js';
import { type Difficulty, fitDifficulty, weighted } from './difficulty.js';

const MAX_SHRINKAGE = 0.75;

export interface ModelColumn {
  name: string;
  /** How many tasks it really tried. */
  results: number;
  /** By scenario. */
  solved: Float64Array;
  usd: Float64Array;
}

/** What a ladder is judged on: the recorded tasks, then one smooth scenario for each level of difficulty. */
export interface Scenarios {
  models: ModelColumn[];
  /** The weights of the recorded tasks alone. */
  recorded: Float64Array;
  /** The weights of all. Among thousands of ladders some fit the recorded tasks by luck; the smooth ones have none. */
  shrunk: Float64Array;
}

export function scenariosOf(table: OutcomeTable): Scenarios {
  const difficulty = fitDifficulty(table);
  const tasks = completeTasks(table, difficulty);
  const recorded = tasks.flatMap((versions) => versions.map(() => 1 / versions.length / tasks.length));
  const levelShares = (difficulty.chances[0] ?? []).map((_, level) =>
    mean(difficulty.levels.map((l) => l[level] ?? 0)),
  );
  const shrinkage = MAX_SHRINKAGE / Math.max(1, misfit(table, difficulty, levelShares));
  const cases = tasks.flat();
  return {
    models: table.models.map((name, model) => ({
      name,
      results: resultsOfModel(table, model).length,
      solved: Float64Array.from([
        ...cases.map((cells) => cells[model]?.solved ?? 0),
        ...(difficulty.chances[model] ?? []),
      ]),
      usd: Float64Array.from(cases, (cells) => cells[model]?.usd ?? 0),
    })),
    recorded: Float64Array.from(recorded),
    shrunk: Float64Array.from([...recorded.map((w) => w * (1 - shrinkage)), ...levelShares.map((w) => w * shrinkage)]),
  };
}

/**
 * How far pairs of models are from solving the same tasks as often as difficulty explains, in squared standard errors.
 * Chance gives 1 or less. Real specialists give far more, and their record is then taken as it stands.
 */
function misfit({ tasks }: OutcomeTable, { chances }: Difficulty, levelShares: number[]): number {
  const squares = chances.flatMap((first, a) =>
    chances.slice(0, a).flatMap((second, b) => {
      const shared = tasks.filter(({ cells }) => cells[a] && cells[b]);
      if (shared.length === 0) return [];
      const seen = mean(shared.map(({ cells }) => (cells[a]?.solved ?? 0) * (cells[b]?.solved ?? 0)));
      const expected = sum(levelShares.map((share, level) => share * (first[level] ?? 0) * (second[level] ?? 0)));
      const [p, q] = [weighted(first, levelShares), weighted(second, levelShares)];
      return (seen - expected) ** 2 / ((p * (1 - p) * q * (1 - q) + 1 / shared.length) / shared.length);
    }),
  );
  return mean(squares);
}
