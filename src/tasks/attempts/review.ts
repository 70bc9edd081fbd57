import type { Evidence } from '../../store/task-records/records.js';
import { preview } from '../../supervisor/loop/digest.js';
import { readVerdict } from '../proof/review-verdict.js';
import type { RungSpec } from '../spec.js';
import { type Attempt, addAttempt, type TaskState } from '../state.js';
import type { Task } from '../task.js';
import { treeOf } from '../workspaces/changes.js';
import { invokeAgent } from './invoke.js';
import { advicePrompt, reviewPrompt } from './prompts.js';

const FAILURES_BEFORE_ADVICE = 2;
const KEPT_REASON = 2000;
const ADVICE_SLOT = 'review';

/** After repeated failure, what a fresh conversation makes of it. One review serves the rest of the task. */
export async function reviewAdvice(task: Task, rung: RungSpec): Promise<string | undefined> {
  const { state, signal } = task;
  const done = state.attempts.find(({ slot }) => slot === ADVICE_SLOT);
  const failures = state.attempts.filter(({ verdict, kind }) => verdict === 'FAIL' && kind !== 'reuse');
  const failed = failures.at(-1);
  if (done || !state.spec.review || failed === undefined || failures.length < FAILURES_BEFORE_ADVICE)
    return done?.answer;
  return (await consult(task, { rung, slot: ADVICE_SLOT, of: failed, prompt: advicePrompt(state, failed), signal }))
    .answer;
}

/** The top rung's review of work that passed, or nothing when a limit leaves no room. The same files are reviewed once. */
export async function reviewWork(task: Task, work: Attempt, signal: AbortSignal): Promise<Attempt | undefined> {
  const { state, site, budget } = task;
  const { ladder, maxAttempts = Number.POSITIVE_INFINITY } = state.spec;
  const slot = `${ADVICE_SLOT}/${await treeOf(site.git, work.commit ?? site.base.commit)}`;
  const done = state.attempts.find(
    (each) => each.slot === slot && each.answer !== undefined && each.evidence.length > 0,
  );
  const made = state.attempts.filter((each) => each.kind === 'fresh' || each.kind === 'repair' || isReviewOfWork(each));
  const rung = ladder.at(-1);
  if (done || rung === undefined || made.length >= maxAttempts || budget.reached() || task.run.state.stop) return done;
  return consult(task, { rung, slot, of: work, prompt: reviewPrompt(state, work), signal });
}

/** As against the advice of `--review`. It counts towards `--max-attempts`. */
export function isReviewOfWork({ slot }: Attempt): boolean {
  return slot.startsWith(`${ADVICE_SLOT}/`);
}

export function countReviews({ attempts }: TaskState): number {
  return attempts.filter(isReviewOfWork).length;
}

interface Consultation {
  rung: RungSpec;
  slot: string;
  of: Attempt;
  prompt: string;
  signal: AbortSignal;
}

async function consult(task: Task, { rung, slot, of, prompt, signal }: Consultation): Promise<Attempt> {
  const { state, site } = task;
  const who = { rung: rung.id, agent: rung.agent, model: rung.model ?? null };
  const review = addAttempt(state, { kind: 'review', slot, workspace: ADVICE_SLOT, ...who });
  await site.aside(of.commit ?? site.base.commit, (workspace) =>
    invokeAgent(task, review, { rung, workspace, prompt, signal }),
  );
  if (review.trouble || review.summary?.status !== 'completed') review.answer = undefined;
  review.ended_at = Date.now();
  if (isReviewOfWork(review)) review.evidence = [reviewFinding(review)];
  task.save();
  return review;
}

function reviewFinding({ answer, trouble }: Attempt): Evidence {
  const given = readVerdict(answer);
  const [verdict, detail]: [Evidence['verdict'], string] =
    given === undefined
      ? ['INCONCLUSIVE', `the review was inconclusive: ${trouble?.detail ?? 'it gave no verdict'}`]
      : [given.accepted ? 'PASS' : 'FAIL', `${given.accepted ? 'accepted' : 'rejected'} in review: ${given.reason}`];
  return { verifier: 'review', verdict, detail: preview(detail, KEPT_REASON) };
}
