import type { Stop, Summary } from '../../../protocol/summary.js';
import { preview } from '../../supervisor/loop/digest.js';
import { SetupError } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { Budget } from '../budget.js';
import { exitCodeOf, type TaskSummary } from '../results/task-summary.js';
import { totalSummary } from '../results/total-summary.js';
import { holderOf, readTaskFile, storedIds } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import { newTaskState, summariesOf, type TaskState } from '../state.js';
import type { Base } from '../workspaces/site.js';

export interface Batch {
  id: string;
  base: Base;
  jobs: number;
  elapsedMs: number;
  tasks: { id: string; spec: TaskSpec }[];
  /** How its last process ended. Absent while one is at work, and after a kill. */
  ending?: BatchSummary;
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

export type StoredBatch = Omit<BatchSummary, 'status'> & { status: Summary['status'] | 'running' };

export interface BatchProgress {
  /** By task, for those that have come to an end. */
  summaries: Map<string, TaskSummary>;
  waiting: TaskState[];
}

export function readProgress(home: string, batch: Batch): BatchProgress {
  const progress: BatchProgress = { summaries: new Map(), waiting: [] };
  for (const { id, spec } of batch.tasks) {
    const result = readTaskFile<TaskSummary>(home, id, 'result');
    const state = result ? undefined : readTaskFile<TaskState>(home, id, 'state');
    if (result) progress.summaries.set(id, result);
    else progress.waiting.push({ ...(state ?? newTaskState(id, spec, batch.base)), spec });
  }
  return progress;
}

/** Everything that the batch has paid for. */
export function spendOf({ summaries, waiting }: BatchProgress): Summary[] {
  return [...summaries.values(), ...waiting.flatMap(({ attempts }) => summariesOf(attempts))];
}

export function summariseBatch(
  batch: Batch,
  progress: BatchProgress,
  { stop, wasInterrupted }: { stop: Stop | undefined; wasInterrupted: boolean },
): BatchSummary {
  const { summaries, waiting } = progress;
  const ended = [...summaries.values()];
  const isOver = waiting.length === 0 && ended.every((summary) => summary.resume_command === undefined);
  const hasFailed = ended.some((summary) => exitCodeOf(summary) !== 0);
  return {
    ...totalSummary(spendOf(progress)),
    run: batch.id,
    status: wasInterrupted ? 'interrupted' : stop ? 'stopped' : hasFailed ? 'failed' : 'completed',
    stop_reason: stop?.reason ?? null,
    stop,
    resume_command: isOver ? undefined : `aac run --resume ${shortId(batch.id)}`,
    duration_ms: batch.elapsedMs,
    batch: batch.id,
    base: batch.base.head ?? batch.base.commit,
    tasks: batch.tasks.map(({ id, spec }) => ({
      name: spec.name ?? id,
      goal: preview(spec.goal),
      summary: summaries.get(id),
    })),
  };
}

/** A batch as it stands on disk, for a process that is not at work on it. */
export function storedSummary(home: string, batch: Batch): StoredBatch {
  if (batch.ending) return batch.ending;
  const progress = readProgress(home, batch);
  const budget = new Budget(batch.tasks[0]?.spec.limits ?? {}, batch.elapsedMs);
  budget.count(spendOf(progress));
  const isCutShort = progress.waiting.length > 0;
  const stop = isCutShort ? budget.reached() : undefined;
  const summary = summariseBatch(batch, progress, { stop, wasInterrupted: isCutShort && stop === undefined });
  return holderOf(home, batch.id) ? { ...summary, status: 'running', resume_command: undefined } : summary;
}

/** The batch whose ID starts so. */
export function findBatch(home: string, name: string): Batch | undefined {
  const named = storedIds(home).filter((id) => id.startsWith(name));
  const [batch, other] = named.flatMap((id) => readTaskFile<Batch>(home, id, 'batch') ?? []);
  if (other) throw new SetupError(`several batches start with ${name}; give more of the ID`);
  return batch;
}

export function tasksLeft(home: string, batch: Batch): number {
  return batch.tasks.filter(({ id }) => readTaskFile(home, id, 'result') === undefined).length;
}
