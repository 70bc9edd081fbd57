/** One model's verified result on one task. Within a task, rows are in the order in which the models were tried. */
export interface OutcomeRow {
  task_id: string;
  model: string;
  resolved: boolean;
  cost_usd: number;
}

/** The rows of each task, in the order of their first appearance. */
export function byTask(rows: readonly OutcomeRow[]): Map<string, OutcomeRow[]> {
  const tasks = new Map<string, OutcomeRow[]>();
  for (const row of rows) {
    const known = tasks.get(row.task_id);
    if (known) known.push(row);
    else tasks.set(row.task_id, [row]);
  }
  return tasks;
}

export function taskResult(rows: readonly OutcomeRow[]): { solved: boolean; usd: number } {
  return { solved: rows.some((row) => row.resolved), usd: rows.reduce((usd, row) => usd + row.cost_usd, 0) };
}
