import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Summary } from '../../../protocol/summary.js';
import type { RunContext } from '../../runs/context.js';
import type { Cause } from '../../store/task-records/records.js';
import { shortId, stopText } from '../../system/text/summary-text.js';
import { writeAtomically } from '../../system/write-atomically.js';
import { recoverSpend } from '../attempts/recover.js';
import { type Batch, readProgress, spendOf } from '../batches/batch.js';
import type { BatchSummary } from '../batches/batch-summary.js';
import { tryWorkflow } from '../batches/try-workflow.js';
import type { TaskSummary } from '../results/task-summary.js';
import { runTask } from '../run-task.js';
import { KEPT, readTaskFile, taskFolder } from '../saved/task-folder.js';
import type { RungSpec, TaskSpec } from '../spec.js';
import { newTaskState, summariesOf, type TaskState } from '../state.js';
import type { Surroundings } from '../task.js';
import type { Checks } from '../verifiers/checks.js';
import { removePath } from '../workspaces/files/disk.js';
import { sealedBase } from '../workspaces/sealed.js';
import type { Base } from '../workspaces/site.js';
import type { Arm } from './arms.js';
import type { Grounds } from './grounds.js';
import type { MinedTask } from './mining/mine.js';

/** How an agent's part of a try ended. */
export interface Attempted {
  base: Base;
  summary: Summary;
  /** In the sealed repository. Absent when no file was changed. */
  branch?: string;
  /** Why a workflow came to its end with no result. */
  failure?: string;
  /** Why the agent has not finished. Such a try has no verdict, and goes on when the trial does. */
  obstacle?: { cause: Cause | undefined; detail: string };
}

/** Has an arm work on a task, or go on with it. Work that is done is not paid for again. */
export async function attemptTask(
  around: Surroundings,
  { source, checks }: Grounds,
  { id, arm, task }: { id: string; arm: Arm; task: MinedTask },
): Promise<Attempted> {
  const { home, config } = around.context;
  const base = await lastingBase(home, id, (folder) => sealedBase(source, folder, task.parent, arm.replacements));
  const whole = { ...trialSpec(around.context, checks, arm.rung, task.goal), name: shortId(task.commit) };
  const tuned = arm.tuned && { [arm.rung.bridge]: arm.tuned };
  const own = { ...around, context: { ...around.context, config: { ...config, tuned } } };
  if (arm.workflow) return { base, ...workflowEnding(await tryWorkflow(own, arm.workflow.name, whole, base, id)) };

  // Only the hidden tests judge it. It may change nothing, and they then say so.
  const spec = { ...whole, checks: { ...checks, commands: [], allowEmpty: true } };
  const state = { ...(recoveredState(home, id) ?? newTaskState(id, spec, base)), spec };
  const summary = readTaskFile<TaskSummary>(home, id, 'result') ?? (await runTask(own, state)).summary;
  return { base, summary, branch: summary.branch ?? undefined, obstacle: obstacleOf(summary) };
}

/** One model with one attempt, and nothing from experience. */
export function trialSpec({ cwd, config }: RunContext, checks: Checks, rung: RungSpec, goal: string): TaskSpec {
  return {
    ...{ goal, kind: 'change', cwd, ladder: [rung], checks, limits: config.limits, isTrial: true },
    ...{ carry: [], inPlace: false, bestOf: 1, repairs: 0, review: false, skipsReview: true, reuse: false },
    delivery: 'branch',
  };
}

/** What a try with no verdict has spent, even if a kill cut it off. Absent when its files are gone. */
export function spendSoFar(home: string, id: string): Summary[] | undefined {
  const batch = readTaskFile<Batch>(home, id, 'batch');
  if (batch) {
    const progress = readProgress(home, batch);
    for (const state of progress.states.values()) recoverSpend(home, state);
    return spendOf(progress, batch.tasks);
  }
  const result = readTaskFile<TaskSummary>(home, id, 'result');
  const state = result ? undefined : recoveredState(home, id);
  return result ? [result] : state && summariesOf(state.attempts);
}

/** Deletes a try's files, and those of its workflow's stages. */
export async function removeTry(home: string, id: string): Promise<void> {
  const stages = readTaskFile<Batch>(home, id, 'batch')?.tasks ?? [];
  for (const each of [...stages, { id }]) await removePath(taskFolder(home, each.id));
}

/** The repository must outlast the task, because the work in it is judged afterwards. */
async function lastingBase(home: string, id: string, make: (folder: string) => Promise<Base>): Promise<Base> {
  const folder = join(taskFolder(home, id), KEPT, 'sealed');
  const file = join(folder, 'base.json');
  if (!existsSync(file)) writeAtomically(file, JSON.stringify(await make(folder)));
  return JSON.parse(readFileSync(file, 'utf8')) as Base;
}

function recoveredState(home: string, id: string): TaskState | undefined {
  const state = readTaskFile<TaskState>(home, id, 'state');
  if (state) recoverSpend(home, state);
  return state;
}

function obstacleOf({ result, attempts, detail, stop }: TaskSummary): Attempted['obstacle'] {
  if (result === 'verified' || result === 'exhausted') return undefined;
  const last = attempts.at(-1);
  return { cause: last?.cause ?? undefined, detail: stop ? stopText(stop) : (detail ?? `it was ${result}`) };
}

function workflowEnding(summary: BatchSummary): Omit<Attempted, 'base'> {
  const { tasks, branch, stop, resume_command } = summary;
  if (resume_command === undefined) {
    const failed = tasks.find(({ state, part_of }) => state === 'failed' && part_of === undefined);
    return { summary, branch: branch ?? undefined, failure: failed && `the stage ${failed.name} failed` };
  }
  const [cutOff] = tasks.flatMap((row) => (row.state === 'unfinished' && row.summary && obstacleOf(row.summary)) || []);
  return { summary, obstacle: cutOff ?? { cause: undefined, detail: stop ? stopText(stop) : 'it has not finished' } };
}
