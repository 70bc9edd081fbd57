import pLimit from 'p-limit';
import { preview } from '../../supervisor/loop/digest.js';
import { EXIT_STOPPED } from '../../system/setup-error.js';
import { recoverSpend } from '../attempts/recover.js';
import { exitCodeOf, type TaskSummary } from '../results/task-summary.js';
import { runTask } from '../run-task.js';
import { claimTask, taskFolder, writeTaskFile } from '../saved/task-folder.js';
import type { TaskState } from '../state.js';
import type { Surroundings } from '../task.js';
import { SNAPSHOTS } from '../workspaces/base.js';
import { removePath } from '../workspaces/files/disk.js';
import { type Batch, type BatchSummary, readProgress, spendOf, summariseBatch } from './batch.js';

/** What has ended one task for one of these reasons would end the next ones too. */
const ENDS_ALL = ['quota', 'max_quota', 'max_daily_cost', 'team_budget', 'permission'];

/** Works through the tasks that are not over, `jobs` at a time, from one base and under one budget. */
export async function runBatch(
  around: Surroundings,
  batch: Batch,
): Promise<{ summary: BatchSummary; exitCode: number }> {
  const { context, budget, interrupted } = around;
  const { home } = context;
  const progress = readProgress(home, batch);
  const { summaries, waiting } = progress;
  for (const state of waiting) recoverSpend(home, state);
  budget.count(spendOf(progress));

  const save = (changes: Partial<Batch> = {}): void => {
    batch.elapsedMs = budget.elapsedMs;
    writeTaskFile(home, batch.id, 'batch', { ...batch, ending: undefined, ...changes });
  };
  let fatal: TaskSummary | undefined;
  const work = async (state: TaskState): Promise<void> => {
    if (fatal || interrupted.aborted || budget.reached()) return;
    waiting.splice(waiting.indexOf(state), 1);
    const release = claimTask(home, state.id);
    const { summary } = await runTask(around, state).finally(release);
    summaries.set(state.id, summary);
    if (ENDS_ALL.includes(summary.stop_reason ?? summary.attempts.at(-1)?.cause ?? '')) fatal ??= summary;
    save();
  };
  save();
  const inTurn = pLimit(batch.jobs);
  const results = await Promise.allSettled(waiting.map((state) => inTurn(work, state)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;

  const ended = [...summaries.values()];
  const reached = waiting.length > 0 ? budget.reached() : undefined;
  const stop = fatal?.stop ?? reached ?? ended.find((summary) => summary.stop)?.stop;
  const ending = summariseBatch(batch, progress, { stop, wasInterrupted: interrupted.aborted });
  save({ ending, tasks: ending.resume_command ? batch.tasks : batch.tasks.map(withoutSecrets) });
  if (!ending.resume_command) await removePath(taskFolder(home, batch.id), SNAPSHOTS);
  return { summary: ending, exitCode: Math.max(reached ? EXIT_STOPPED : 0, ...ended.map(exitCodeOf)) };
}

/** Nothing will run again, so only what the table shows is kept. */
function withoutSecrets({ id, spec }: Batch['tasks'][number]): Batch['tasks'][number] {
  const checks = { ...spec.checks, commands: [], setup: undefined };
  return { id, spec: { ...spec, goal: preview(spec.goal), ladder: [], checks } };
}
