import { claimTask, readTaskFile } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import type { Surroundings } from '../task.js';
import type { Base } from '../workspaces/site.js';
import type { Batch } from './batch.js';
import type { BatchSummary } from './batch-summary.js';
import { findWorkflow, readStages } from './file/read-stages.js';
import { runBatch } from './run-batch.js';

export interface WorkflowTry {
  summary: BatchSummary;
  exitCode: number;
  /** The result, as a commit of the base's snapshots. Absent unless every stage has passed. */
  commit?: string;
}

/**
 * Runs a workflow for one goal, with no approvals and with nothing applied. Called again with the same ID, it goes on
 * where it stopped. It claims the ID, and counts its earlier spend in `around.budget`.
 */
export async function tryWorkflow(
  around: Surroundings,
  name: string,
  spec: TaskSpec,
  base: Base,
  id: string,
): Promise<WorkflowTry> {
  const { context } = around;
  const release = claimTask(context.home, id);
  try {
    const batch = readTaskFile<Batch>(context.home, id, 'batch') ?? newBatch();
    return { ...(await runBatch(around, batch)), commit: batch.workflow?.result?.commit };
  } finally {
    release();
  }

  function newBatch(): Batch {
    const shared: TaskSpec = { ...spec, batch: id, delivery: 'branch' };
    const tasks = readStages(context, findWorkflow(name), shared).map((stage) => ({ ...stage, approve: false }));
    return { id, base, jobs: 1, elapsedMs: 0, tasks, shared, workflow: { name } };
  }
}
