import type { Summary } from '../../../protocol/summary.js';
import type { Limits } from '../../controller/config.js';
import { SetupError } from '../../system/setup-error.js';
import { recoverSpend } from '../attempts/recover.js';
import type { TaskSummary } from '../results/task-summary.js';
import { readTaskFile, storedIds } from '../saved/task-folder.js';
import type { TaskSpec } from '../spec.js';
import { summariesOf, type TaskState } from '../state.js';
import type { Base, Kept } from '../workspaces/site.js';
import type { BatchSummary } from './batch-summary.js';
import { readRecord, type StageRecord } from './stage-record.js';

/** A graph of stages over one base, under one budget. A plain list of tasks is one with no edges. */
export interface Batch {
  id: string;
  base: Base;
  jobs: number;
  elapsedMs: number;
  /** The user's stages, and after them those that aac has added on the way. */
  tasks: Stage[];
  /** What the command line gave every stage. The first release did not store it. */
  shared?: TaskSpec;
  workflow?: Workflow;
  revisions?: Revision[];
  /** How its last process ended. Absent while one is at work, and after a kill. */
  ending?: BatchSummary;
}

export interface Stage {
  /** Of its task. Its name in the graph is `spec.name`, and `spec.limits` are the whole batch's. */
  id: string;
  spec: TaskSpec;
  needs?: string[];
  approve?: boolean;
  /** Its goal is a command, which runs with no model. */
  isCommand?: boolean;
  /** Its own, within the batch's. */
  limits?: Limits;
  rounds?: { count: number; maximize: boolean };
  /** The top rung proposes stages for its goal. */
  split?: boolean;
  /** Set when aac added it. A part is a round, a plan or a proposed stage, and its failure is its owner's to judge. */
  added?: { partOf?: string };
  /** The added stages that mend the merge of its needs. */
  merges?: string[];
}

/** What makes a batch serve one goal. */
export interface Workflow {
  name: string;
  /** Set once every stage has passed, and the result is where it was to go. */
  result?: WorkflowResult;
}

export interface WorkflowResult extends Kept {
  commit: string;
  applied: boolean;
  changed_files: string[];
  answer?: string;
}

/** A graph that the top rung proposed. Its text is redacted. */
export interface Revision {
  stage: string;
  number: number;
  proposal: string;
  /** Why it was not used. */
  problem?: string;
  stages: string[];
}

/** Each by the stage's ID. */
export interface BatchProgress {
  /** Of those that are over, or that have come to an end in this process. */
  summaries: Map<string, TaskSummary>;
  /** Of the tasks that have begun and are not over. */
  states: Map<string, TaskState>;
  records: Map<string, StageRecord>;
  running: Set<string>;
}

export function nameOf({ id, spec }: Stage): string {
  return spec.name ?? id;
}

/** Whether it is more than a list of tasks that know nothing of each other. */
export function isGraph({ workflow, tasks }: Pick<Batch, 'workflow' | 'tasks'>): boolean {
  return workflow !== undefined || tasks.some((stage) => !isPlainTask(stage));
}

export function readProgress(home: string, batch: Batch): BatchProgress {
  const progress: BatchProgress = { summaries: new Map(), states: new Map(), records: new Map(), running: new Set() };
  for (const { id, spec } of batch.tasks) {
    const result = readTaskFile<TaskSummary>(home, id, 'result');
    const state = result ? undefined : readTaskFile<TaskState>(home, id, 'state');
    if (result) progress.summaries.set(id, result);
    if (state) {
      recoverSpend(home, state);
      const { briefing, draft, checks } = state.spec;
      const given = { briefing, draft, checks: { ...checks, timeoutMs: spec.checks.timeoutMs } };
      progress.states.set(id, { ...state, spec: { ...spec, ...given } });
    }
    progress.records.set(id, readRecord(home, batch.id, id));
  }
  return progress;
}

/** Everything that these stages have paid for. */
export function spendOf({ summaries, states }: BatchProgress, stages: readonly Stage[]): Summary[] {
  return stages.flatMap(({ id }) => {
    const [state, summary] = [states.get(id), summaries.get(id)];
    if (state) return summariesOf(state.attempts);
    // One with no attempt has no bill, and says nothing of the harness.
    return summary?.attempts.length ? summary : [];
  });
}

/** The batch whose ID starts so. */
export function findBatch(home: string, name: string): Batch | undefined {
  const named = storedIds(home).filter((id) => name !== '' && id.startsWith(name));
  const [batch, other] = named.flatMap((id) => readTaskFile<Batch>(home, id, 'batch') ?? []);
  if (other) throw new SetupError(`several batches start with ${name}; give more of the ID`);
  return batch;
}

export function isBatchOver({ ending }: Batch): boolean {
  return ending !== undefined && ending.resume_command === undefined;
}

/** A workflow whose stages have all passed still has its result to deliver. */
export function tasksLeft(home: string, batch: Batch): number {
  if (isBatchOver(batch)) return 0;
  const left = batch.tasks.filter(({ id }) => readTaskFile(home, id, 'result') === undefined).length;
  return Math.max(left, batch.workflow ? 1 : 0);
}

function isPlainTask({ spec, needs, approve, isCommand, rounds, split }: Stage): boolean {
  return spec.kind === 'change' && !needs?.length && !approve && !isCommand && !rounds && !split;
}
