import type { Summary } from '../../../protocol/summary.js';
import { preview } from '../../supervisor/loop/digest.js';
import { redact } from '../../system/redaction/redact.js';
import { exitCodeOf, type TaskSummary } from '../results/task-summary.js';
import { totalCost } from '../results/total-summary.js';
import { pendingApproval } from './approvals.js';
import { type Batch, type BatchProgress, nameOf, type Stage } from './batch.js';
import { inOrder } from './graph.js';
import type { Approval } from './stage-record.js';

export type StageState =
  | 'not_started'
  /** Something that it needs has failed. */
  | 'held_back'
  | 'running'
  /** For a person's approval. */
  | 'waiting'
  /** It has begun, and a resume goes on with it. */
  | 'unfinished'
  | 'passed'
  | 'failed';

export interface BatchRow {
  name: string;
  goal: string;
  kind: 'goal' | 'ask' | 'run';
  state: StageState;
  /** With the stages that aac added for it. */
  needs?: string[];
  /** Those of them that have not passed. */
  waits_for?: string[];
  part_of?: string;
  /** So far. */
  cost?: Summary['cost'];
  approvals?: Approval[];
  /** Absent for a stage that has not come to an end. */
  summary?: TaskSummary;
}

/** In the order of the batch's stages. `live` are the runs of the attempts that are at work. */
export function rowsOf({ tasks }: Batch, progress: BatchProgress, live: readonly Summary[] = []): BatchRow[] {
  const rows = new Map(tasks.map((stage) => [nameOf(stage), rowOf(stage, progress, live)]));
  for (const { name, part_of = '' } of rows.values()) {
    const owner = rows.get(part_of);
    if (owner) owner.needs = [...new Set(owner.needs).add(name)];
  }
  for (const row of inOrder([...rows.values()]).order) {
    if (row.state !== 'not_started' || row.needs === undefined) continue;
    const needs = row.needs.flatMap((name) => rows.get(name) ?? []);
    const open = needs.filter((need) => (need.part_of === row.name ? !isSettled(need) : need.state !== 'passed'));
    row.waits_for = open.map(({ name }) => name);
    if (open.some(isSettled)) row.state = 'held_back';
  }
  return [...rows.values()];
}

/** Whether nothing more will happen to it. */
export function isSettled({ state }: BatchRow): boolean {
  return state === 'passed' || state === 'failed' || state === 'held_back';
}

/** The first release stored only a row's name, goal and summary. */
export function upgradeRow(row: BatchRow): BatchRow {
  if (row.state !== undefined) return row;
  return { ...row, kind: 'goal', state: stateAfter(row.summary) ?? 'not_started', cost: row.summary?.cost };
}

export function kindOfStage({ isCommand, spec }: Stage): BatchRow['kind'] {
  return isCommand ? 'run' : spec.kind === 'question' ? 'ask' : 'goal';
}

function rowOf(stage: Stage, progress: BatchProgress, live: readonly Summary[]): BatchRow {
  const { id, spec, needs = [], merges = [] } = stage;
  const [summary, { approvals = [], starts } = {}] = [progress.summaries.get(id), progress.records.get(id)];
  const attempts = progress.states.get(id)?.attempts;
  const spent = attempts?.flatMap((attempt) => attempt.summary ?? live.find(({ run }) => run === attempt.run) ?? []);
  const hasBegun = attempts !== undefined || starts !== undefined;
  const waits = pendingApproval({ approvals }) ? 'waiting' : undefined;
  const atRest = waits ?? stateAfter(summary) ?? (hasBegun ? 'unfinished' : 'not_started');
  return {
    name: nameOf(stage),
    goal: preview(spec.goal),
    kind: kindOfStage(stage),
    state: progress.running.has(id) ? 'running' : atRest,
    needs: needs.length + merges.length > 0 ? [...needs, ...merges] : undefined,
    part_of: stage.added?.partOf,
    cost: spent ? totalCost(spent) : summary?.cost,
    approvals:
      approvals.length > 0
        ? approvals.map((each) => ({ ...each, reason: each.reason && redact(each.reason) }))
        : undefined,
    summary,
  };
}

function stateAfter(summary: TaskSummary | undefined): StageState | undefined {
  if (summary === undefined) return undefined;
  return summary.resume_command !== undefined ? 'unfinished' : exitCodeOf(summary) === 0 ? 'passed' : 'failed';
}
