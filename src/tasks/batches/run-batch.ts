import type { Summary } from '../../../protocol/summary.js';
import { preview } from '../../supervisor/loop/digest.js';
import { EXIT_STOPPED } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { recoverSpend } from '../attempts/recover.js';
import { exitCodeOf, type TaskSummary } from '../results/task-summary.js';
import { totalSummary } from '../results/total-summary.js';
import { runTask } from '../run-task.js';
import { claimTask, readTaskFile, writeTaskFile } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import { newTaskState, summariesOf, type TaskState } from '../state.js';
import type { Surroundings } from '../task.js';
import type { Base } from '../workspaces/site.js';

/** What has ended one task for one of these reasons would end the next ones too. */
const ENDS_ALL = ['quota', 'max_quota', 'max_daily_cost', 'team_budget', 'permission'];

export interface Batch {
  id: string;
  base: Base;
  jobs: number;
  elapsedMs: number;
  tasks: { id: string; spec: TaskSpec }[];
}

export interface BatchRow {
  name: string;
  goal: string;
  /** Absent for a task that has not been started. */
  summary?: TaskSummary;
}

export interface BatchSummary extends Summary {
  batch: string;
  base: string;
  tasks: BatchRow[];
}

/** Works through the tasks that are not over, `jobs` at a time, from one base and under one budget. */
export async function runBatch(
  around: Surroundings,
  batch: Batch,
): Promise<{ summary: BatchSummary; exitCode: number }> {
  const { context, budget, interrupted } = around;
  const { home } = context;
  const summaries = new Map<string, TaskSummary>();
  const waiting: TaskState[] = [];
  for (const { id, spec } of batch.tasks) {
    const result = readTaskFile<TaskSummary>(home, id, 'result');
    if (result) summaries.set(id, result);
    else waiting.push({ ...(readTaskFile<TaskState>(home, id, 'state') ?? newTaskState(id, spec, batch.base)), spec });
  }
  for (const state of waiting) recoverSpend(home, state);
  budget.count([...summaries.values(), ...waiting.flatMap(({ attempts }) => summariesOf(attempts))]);

  let isHopeless = false;
  const mayStart = (): boolean => !isHopeless && !interrupted.aborted && budget.reached() === undefined;
  const keepTime = (): void => writeTaskFile(home, batch.id, 'batch', { ...batch, elapsedMs: budget.elapsedMs });
  const work = async (): Promise<void> => {
    while (mayStart()) {
      const state = waiting.shift();
      if (state === undefined) return;
      const release = claimTask(home, state.id);
      const { summary } = await runTask(around, state).finally(release);
      summaries.set(state.id, summary);
      isHopeless ||= ENDS_ALL.includes(summary.stop_reason ?? summary.attempts.at(-1)?.cause ?? '');
      keepTime();
    }
  };
  keepTime();
  const workers = await Promise.allSettled(Array.from({ length: Math.min(batch.jobs, waiting.length) }, work));
  for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;

  const finished = [...summaries.values()];
  const stop = finished.find((summary) => summary.stop)?.stop ?? (waiting.length > 0 ? budget.reached() : undefined);
  const exitCode = Math.max(waiting.length > 0 && budget.reached() ? EXIT_STOPPED : 0, ...finished.map(exitCodeOf));
  const isOver = waiting.length === 0 && finished.every((summary) => summary.resume_command === undefined);
  if (isOver) {
    const tasks = batch.tasks.map(({ id, spec }) => ({
      id,
      spec: {
        ...spec,
        goal: preview(spec.goal),
        ladder: [],
        checks: { ...spec.checks, commands: [], setup: undefined },
      },
    }));
    // Nothing will run again, so only what the table shows is kept.
    writeTaskFile(home, batch.id, 'batch', { ...batch, tasks, elapsedMs: budget.elapsedMs });
  }
  const summary: BatchSummary = {
    ...totalSummary([...finished, ...waiting.flatMap(({ attempts }) => summariesOf(attempts))]),
    run: batch.id,
    status: interrupted.aborted ? 'interrupted' : stop ? 'stopped' : exitCode === 0 ? 'completed' : 'failed',
    stop_reason: stop?.reason ?? null,
    stop,
    resume_command: isOver ? undefined : `aac run --resume ${shortId(batch.id)}`,
    duration_ms: budget.elapsedMs,
    batch: batch.id,
    base: batch.base.commit,
    tasks: batch.tasks.map(({ id, spec }) => ({
      name: spec.name ?? id,
      goal: preview(spec.goal),
      summary: summaries.get(id),
    })),
  };
  return { summary, exitCode };
}
