import { Budget } from '../budget.js';
import { readTaskFile } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import type { Surroundings } from '../task.js';
import type { Base } from '../workspaces/site.js';
import type { Batch } from './batch.js';
import type { BatchSummary } from './batch-summary.js';
import { findWorkflow, readStages } from './file/read-stages.js';
import { runBatch } from './run-batch.js';

/**
 * Runs a workflow for one goal, with no approvals and with nothing applied. Called again with the same ID, it goes on
 * where it stopped. The caller holds the claim on the ID, and has counted the earlier spend in `around.budget`.
 */
export async function tryWorkflow(
  around: Surroundings,
  name: string,
  spec: TaskSpec,
  base: Base,
  id: string,
): Promise<BatchSummary> {
  const { context } = around;
  const batch = readTaskFile<Batch>(context.home, id, 'batch') ?? newBatch();
  const { summary } = await runBatch({ ...around, budget: new Budget({}, 0, around.budget) }, batch);
  return summary;

  function newBatch(): Batch {
    const shared: TaskSpec = { ...spec, batch: id, delivery: 'branch' };
    const tasks = readStages(context, findWorkflow(name), shared).map((stage) => ({ ...stage, approve: false }));
    return { id, base, jobs: 1, elapsedMs: 0, tasks, shared, workflow: { name } };
  }
}
