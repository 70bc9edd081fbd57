import type { Stop, Summary } from '../../../protocol/summary.js';
import type { ProofKind } from '../../store/task-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import { redact } from '../../system/redaction/redact.js';
import { EXIT_STOPPED } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { Budget } from '../budget.js';
import { EXIT_UNVERIFIED, exitCodeOf, isUnproven } from '../results/task-summary.js';
import { totalSummary } from '../results/total-summary.js';
import { holderOf } from '../saved/task-folder.js';
import {
  type Batch,
  type BatchProgress,
  isBatchOver,
  type Revision,
  readProgress,
  spendOf,
  type WorkflowResult,
} from './batch.js';
import { type BatchRow, isSettled, rowsOf, upgradeRow } from './rows.js';

const GOAL_LENGTH = 500;

export interface BatchSummary extends Summary, Partial<WorkflowSummary> {
  batch: string;
  base: string;
  tasks: BatchRow[];
  revisions?: Revision[];
}

/** The keys that a single task's summary has too mean the same. */
interface WorkflowSummary extends Omit<WorkflowResult, 'commit' | 'branch' | 'tip'> {
  workflow: string;
  goal: string;
  result: 'verified' | 'answered' | 'failed' | 'unfinished';
  proof: ProofKind[];
  branch: string | null;
}

export type StoredBatch = Omit<BatchSummary, 'status'> & { status: Summary['status'] | 'running' };

export function summariseBatch(
  batch: Batch,
  progress: BatchProgress,
  { stop, wasInterrupted }: { stop: Stop | undefined; wasInterrupted: boolean },
): BatchSummary {
  const tasks = rowsOf(batch, progress);
  const judged = tasks.filter(({ part_of }) => part_of === undefined);
  const hasFailed = judged.some(({ state }) => state === 'failed');
  const isUndelivered = batch.workflow !== undefined && batch.workflow.result === undefined && !hasFailed;
  const isOver = judged.every(isSettled) && !isUndelivered;
  const hasTrouble = tasks.some(({ state, summary }) => state === 'unfinished' && summary?.result !== 'waiting');
  const status = hasFailed || hasTrouble ? 'failed' : isOver ? 'completed' : 'stopped';
  return {
    ...totalSummary(spendOf(progress, batch.tasks)),
    run: batch.id,
    status: wasInterrupted ? 'interrupted' : stop ? 'stopped' : status,
    stop_reason: stop?.reason ?? null,
    stop,
    resume_command: isOver ? undefined : `aac run --resume ${shortId(batch.id)}`,
    duration_ms: batch.elapsedMs,
    batch: batch.id,
    base: batch.base.head ?? batch.base.commit,
    ...workflowKeys(batch, judged, isOver),
    tasks,
    revisions: batch.revisions,
  };
}

/** The highest of its stages'. A part that failed for good has been answered by its owner. */
export function batchExitCode({ tasks, stop, resume_command }: BatchSummary): number {
  const codes = tasks.map(({ summary, part_of, state }) =>
    summary === undefined || (part_of !== undefined && state === 'failed') ? 0 : exitCodeOf(summary),
  );
  const isRefused =
    stop !== undefined && tasks.some(({ state, waits_for }) => state === 'not_started' && !waits_for?.length);
  const highest = codes.reduce((most, code) => Math.max(most, code), 0);
  if (isRefused && stop.reason !== 'quota') return Math.max(highest, EXIT_STOPPED);
  return highest || (resume_command === undefined ? 0 : stop ? EXIT_STOPPED : EXIT_UNVERIFIED);
}

/** A batch as it stands on disk, for a process that is not at work on it. */
export function storedSummary(home: string, batch: Batch): StoredBatch {
  const { ending } = batch;
  if (ending && isBatchOver(batch)) return { ...ending, tasks: ending.tasks.map(upgradeRow) };
  const progress = readProgress(home, batch);
  if (ending) {
    for (const { summary } of ending.tasks) if (summary) progress.summaries.set(summary.task, summary);
    return { ...ending, tasks: rowsOf(batch, progress) };
  }
  const isHeld = holderOf(home, batch.id) !== undefined;
  const begun = batch.tasks.filter(({ id }) => progress.states.has(id) || progress.records.get(id)?.starts);
  for (const { id } of isHeld ? begun : []) if (holderOf(home, id)) progress.running.add(id);
  const budget = new Budget(batch.tasks[0]?.spec.limits ?? {}, batch.elapsedMs);
  budget.count(spendOf(progress, batch.tasks));
  const isCutShort = progress.summaries.size < batch.tasks.length;
  const stop = isCutShort ? budget.reached() : undefined;
  const summary = summariseBatch(batch, progress, { stop, wasInterrupted: isCutShort && stop === undefined });
  return isHeld ? { ...summary, status: 'running', resume_command: undefined } : summary;
}

function workflowKeys(
  { workflow, shared }: Batch,
  rows: readonly BatchRow[],
  isOver: boolean,
): WorkflowSummary | undefined {
  if (workflow === undefined) return undefined;
  const { commit, tip, branch, answer, ...result } = workflow.result ?? { applied: false, changed_files: [] };
  const changes = rows.flatMap(({ summary, kind }) =>
    kind === 'goal' && summary?.result === 'verified' ? summary : [],
  );
  const isProven = commit !== undefined && !changes.some(isUnproven);
  const success = result.changed_files.length === 0 && answer !== undefined ? 'answered' : 'verified';
  return {
    workflow: workflow.name,
    goal: preview(shared?.goal ?? '', GOAL_LENGTH),
    result: commit !== undefined ? success : isOver ? 'failed' : 'unfinished',
    proof: isProven ? [...new Set(changes.flatMap(({ proof }) => proof))] : [],
    ...result,
    branch: branch ?? null,
    answer: answer && redact(answer),
  };
}
