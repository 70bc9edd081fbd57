import { type Cell, type OutcomeTable, resultsOfModel } from '../outcomes/table.js';
import { mean, sum } from '../statistics.js';
import { type Difficulty, weighted } from './difficulty.js';

/** A task with gaps is split into this many equally likely versions, so that its guessed results go together. */
const VERSIONS = 5;
const COST_ROUNDS = 30;

/** For each task, its equally likely versions, each with a cell for every model. Known cells are kept as they are. */
export function completeTasks(table: OutcomeTable, { chances, levels }: Difficulty): Cell[][][] {
  const { modelCosts, taskSizes } = fitCosts(table);
  return table.tasks.map(({ cells }, task) =>
    slices(levels[task] ?? [], cells.includes(undefined) ? VERSIONS : 1).map((slice) =>
      cells.map(
        (cell, model) =>
          cell ?? {
            solved: weighted(chances[model] ?? [], slice),
            usd: (modelCosts[model] ?? 0) * (taskSizes[task] ?? 1),
          },
      ),
    ),
  );
}

/** Cost as the model's usual cost times the task's size. A rung that sees only long tasks is then not taken as dear. */
function fitCosts(table: OutcomeTable): { modelCosts: number[]; taskSizes: number[] } {
  const spent = table.models.map((_, model) => sum(resultsOfModel(table, model).map(({ usd }) => usd)));
  let taskSizes = table.tasks.map(() => 1);
  for (let round = 0; ; round += 1) {
    const sizeTried = (model: number): number => sum(taskSizes.filter((_, task) => table.tasks[task]?.cells[model]));
    const modelCosts = spent.map((usd, model) => usd / (sizeTried(model) || 1));
    if (round === COST_ROUNDS || !table.tasks.some(({ cells }) => cells.includes(undefined))) {
      return { modelCosts, taskSizes };
    }
    // The 1 is one more result of the usual size: a single cheap attempt says little about a task.
    taskSizes = table.tasks.map(({ cells }) =>
      mean([1, ...cells.flatMap((cell, model) => (cell && modelCosts[model] ? cell.usd / modelCosts[model] : []))]),
    );
  }
}

/** Cuts a distribution into parts of equal weight, each again a distribution. */
function slices(distribution: number[], count: number): number[][] {
  return Array.from({ length: count }, (_, part) => {
    let below = 0;
    return distribution.map((share) => {
      const overlap = Math.min(below + share * count, part + 1) - Math.max(below, part);
      below += share * count;
      return Math.max(0, overlap);
    });
  });
}
