import type { Cell, OutcomeTable, TaskRow } from '../learning/outcomes/table.js';
import { mean } from '../learning/statistics.js';

/** Every model has a result for every task. */
export type FullTable = OutcomeTable<Cell>;
export type FullTask = TaskRow<Cell>;

/** What one strategy did on one task. */
export interface Trial extends Cell {
  overheadMs: number;
}

/** The expected result of trying models in turn, when the verifier wrongly passes `falsePass` of the failures. */
export function expectedTrial(attempts: readonly Cell[], falsePass: number, overheadMs = 0): Trial {
  const trial = { solved: 0, usd: 0, overheadMs };
  let reached = 1;
  for (const { solved, usd } of attempts) {
    trial.solved += reached * solved;
    trial.usd += reached * usd;
    reached *= (1 - solved) * (1 - falsePass);
  }
  return trial;
}

export function meanTrial(trials: readonly Trial[]): Trial {
  const of = (field: keyof Trial): number => mean(trials.map((trial) => trial[field]));
  return { solved: of('solved'), usd: of('usd'), overheadMs: of('overheadMs') };
}

/** From one list for each repeat, each by task, to one list by task. */
export function meanByTask(repeats: readonly Trial[][]): Trial[] {
  return (repeats[0] ?? []).map((_, task) => meanTrial(repeats.flatMap((trials) => trials[task] ?? [])));
}

export function cellOf({ models }: FullTable, task: FullTask, model: string): Cell {
  const cell = task.cells[models.indexOf(model)];
  if (cell === undefined) throw new Error(`there is no result of ${model} for ${task.id}`);
  return cell;
}
