/** Rows for tasks 0, 1, …: each model has its cost, and says by the task's number whether it solves it. */
export const rowsOf = (tasks: number, models: Record<string, [number, (task: number) => boolean]>) =>
  Array.from({ length: tasks }, (_, task) =>
    Object.entries(models).map(([model, [cost_usd, solves]]) => ({
      task_id: `t${task}`,
      model,
      resolved: solves(task),
      cost_usd,
    })),
  ).flat();

/** Solves this many of every ten tasks, and always the same ones. */
export const easiest = (tenths: number) => (task: number) => task % 10 < tenths;

export const csvOf = (rows: ReturnType<typeof rowsOf>) =>
  `task_id,model,resolved,cost_usd\n${rows.map((r) => `${r.task_id},${r.model},${+r.resolved},${r.cost_usd}\n`).join('')}`;
