import type { Summary } from '../../../protocol/summary.js';
import { timeCost } from '../../controller/cost.js';
import type { AttemptRecord, ProofKind, TaskRecord, Verdict } from '../../store/task-records/records.js';
import { redact } from '../../system/redaction/redact.js';
import { EXIT_SETUP, EXIT_STOPPED } from '../../system/setup-error.js';
import { shortId } from '../../system/text/summary-text.js';
import { kindsOf, type ProofDetails } from '../proof/proof.js';
import { type Attempt, summariesOf, type TaskState } from '../state.js';
import type { Conclusion } from '../task.js';
import { verdictOf } from '../verifiers/checks.js';
import type { Kept } from '../workspaces/site.js';
import { type Savings, savingsOf } from './savings.js';
import type { TopRungCost } from './top-rung.js';
import { totalCost, totalSummary, wholeUsd } from './total-summary.js';

export const EXIT_UNVERIFIED = 1;
export const EXIT_TEMPORARY_FAILURE = 75;

/** For each way to end: the status as any run has it, and aac's exit code. */
const ENDINGS: Record<TaskSummary['result'], [Summary['status'], number]> = {
  verified: ['completed', 0],
  answered: ['completed', 0],
  passed: ['completed', 0],
  failed: ['failed', EXIT_UNVERIFIED],
  asked: ['failed', EXIT_UNVERIFIED],
  waiting: ['stopped', EXIT_TEMPORARY_FAILURE],
  exhausted: ['failed', EXIT_UNVERIFIED],
  inconclusive: ['failed', EXIT_UNVERIFIED],
  blocked: ['failed', EXIT_SETUP],
  gave_up: ['failed', EXIT_TEMPORARY_FAILURE],
  stopped: ['stopped', EXIT_STOPPED],
  interrupted: ['interrupted', 130],
};

/** The usual keys, totalled over the attempts, and the task's own. */
export interface TaskSummary
  extends Summary,
    Omit<Kept, 'branch' | 'tip'>,
    Pick<TaskRecord, 'experience' | 'branch' | 'applied'> {
  task: string;
  name?: string;
  /** `passed` and `failed` are for a stage that has no model. */
  result: Conclusion['status'] | 'passed' | 'failed';
  detail?: string;
  /** The verdict of the check before any attempt. */
  baseline: Verdict | null;
  attempts: Omit<AttemptRecord, 'task' | 'diff'>[];
  verdicts: (Verdict | null)[];
  /** What shows that the result is right. A `verified` result with none has only passed. */
  proof: ProofKind[];
  proof_details?: ProofDetails;
  /** The rung whose work passed. */
  rung: string | null;
  changed_files: string[];
  /** Set once `--undo` has taken the result back. */
  undone?: boolean;
  answer?: string;
  /** The last message of the attempt that passed, or else of the last one. */
  last_words?: string;
  /** What `measure` printed for the work that passed. */
  measured?: number;
  /** The end of what a `run` stage printed. */
  output?: string;
  /** Whether the result came from experience, with no model. */
  cached: boolean;
  /** The experience that it came from. */
  experience_id?: string;
  savings: Savings;
}

export function summariseTask(
  state: TaskState,
  conclusion: Conclusion,
  own: Summary,
  { top, hourlyRateUsd }: { top: TopRungCost | undefined; hourlyRateUsd: number },
): TaskSummary {
  const { winner, stop, status } = conclusion;
  const total = totalSummary(summariesOf(state.attempts), [own]);
  const ownTimeUsd = timeCost(Math.max(0, state.elapsedMs - total.duration_ms), hourlyRateUsd);
  const overhead = { ...total.overhead, usd: total.overhead.usd + ownTimeUsd };
  const proof = kindsOf(winner?.proof);
  const speaker = winner ?? state.attempts.findLast(({ kind, answer }) => kind !== 'review' && answer);
  return {
    ...total,
    run: own.run,
    bridge: state.attempts.some(({ summary }) => summary)
      ? total.bridge
      : (state.spec.ladder[0]?.bridge ?? total.bridge),
    status: stop ? 'stopped' : statusOf({ result: status }),
    stop_reason: stop?.reason ?? null,
    stop,
    resume_command: isOver(state) ? undefined : `aac run --resume ${shortId(state.spec.batch ?? state.id)}`,
    duration_ms: state.elapsedMs,
    overhead,
    task: state.id,
    name: state.spec.name,
    result: status,
    detail: conclusion.detail && redact(conclusion.detail),
    baseline: state.baseline?.length ? verdictOf(state.baseline) : null,
    attempts: state.attempts.map((attempt) => {
      const { task, diff, ...shown } = attemptRecord(state, attempt);
      return shown;
    }),
    verdicts: state.attempts.map(({ verdict }) => verdict),
    proof,
    proof_details: winner?.proof,
    rung: winner?.rung ?? null,
    changed_files: winner?.changes.map(({ path }) => path) ?? [],
    branch: state.branch ?? null,
    patch: state.patch,
    take_command: state.take_command,
    rests_on: state.rests_on,
    applied: state.applied,
    answer: winner?.answer && redact(winner.answer),
    last_words: speaker?.answer && redact(speaker.answer),
    measured: winner?.evidence.find(({ verifier }) => verifier === 'measure')?.value,
    cached: winner?.kind === 'reuse',
    experience_id: winner?.kind === 'reuse' ? state.reused?.id : undefined,
    experience: state.experience,
    savings: savingsOf(state, top, overhead.usd, isUnproven({ result: status, proof })),
  };
}

/** A summary that the first release stored has no `proof`, and keeps its word. */
export function isUnproven({ result, proof }: Pick<TaskSummary, 'result' | 'proof'>): boolean {
  return result === 'verified' && proof?.length === 0;
}

export function statusOf({ result }: Pick<TaskSummary, 'result'>): Summary['status'] {
  return ENDINGS[result][0];
}

export function exitCodeOf({ result }: Pick<TaskSummary, 'result'>): number {
  return ENDINGS[result][1];
}

/** Whether `--resume` would have nothing to go on with. */
export function isOver({ status, attempts, spec }: TaskState): boolean {
  const neverBegan = status === 'blocked' && attempts.length === 0 && spec.batch === undefined;
  return neverBegan || status === 'verified' || status === 'answered' || status === 'exhausted';
}

export function attemptRecord({ id }: TaskState, attempt: Attempt): AttemptRecord {
  const { slot, workspace, commit, changes, summary, answer, trajectory, trouble, proof, stash, reply, ...record } =
    attempt;
  return {
    task: id,
    ...record,
    usd: summary ? wholeUsd(totalCost([summary])) : attempt.kind === 'reuse' ? 0 : null,
    changed_files: changes.length,
    changed_lines: changes.reduce((sum, { lines }) => sum + lines, 0),
  };
}
