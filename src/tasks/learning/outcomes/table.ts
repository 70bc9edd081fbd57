import { SetupError } from '../../../system/setup-error.js';
import { mean } from '../statistics.js';
import { byTask, type OutcomeRow } from './outcome.js';

/** Several runs of one model on one task are averaged, so `solved` is from 0 to 1. */
export interface Cell {
  solved: number;
  usd: number;
}

/** A cell for each model, in the table's order; undefined where that model did not try the task. */
export interface TaskRow<Value = Cell | undefined> {
  id: string;
  cells: Value[];
}

export interface OutcomeTable<Value = Cell | undefined> {
  models: string[];
  tasks: TaskRow<Value>[];
}

/** Models come in the order given, else by name; tasks by ID. So the order of the rows changes no result. */
export function tableOf(rows: readonly OutcomeRow[], only?: readonly string[]): OutcomeTable {
  const models = only ? [...only] : modelsIn(rows);
  const tasks = [...byTask(rows)].map(([id, tried]) => ({
    id,
    cells: models.map((model) => cellOf(tried.filter((row) => row.model === model))),
  }));
  return { models, tasks: tasks.filter(({ cells }) => cells.some(Boolean)).sort((a, b) => (a.id < b.id ? -1 : 1)) };
}

export function modelsIn(rows: readonly OutcomeRow[]): string[] {
  return [...new Set(rows.map((row) => row.model))].sort();
}

/** The user's names as the rows spell them. */
export function modelsNamed(rows: readonly OutcomeRow[], names: readonly string[]): string[] {
  const known = modelsIn(rows);
  const found = names.map((name) => {
    const model = known.find((model) => model === name) ?? known.find((m) => m.toLowerCase() === name.toLowerCase());
    if (model !== undefined) return model;
    const others = known.length > 0 ? `there are for ${known.join(', ')}` : 'there are none yet for any model';
    throw new SetupError(`--models: there are no outcomes for "${name}"; ${others}`);
  });
  return [...new Set(found)];
}

export function resultsOfModel({ tasks }: OutcomeTable, model: number): Cell[] {
  return tasks.flatMap(({ cells }) => cells[model] ?? []);
}

function cellOf(runs: OutcomeRow[]): Cell | undefined {
  if (runs.length === 0) return undefined;
  return { solved: mean(runs.map((run) => Number(run.resolved))), usd: mean(runs.map((run) => run.cost_usd)) };
}
