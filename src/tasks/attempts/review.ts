import type { RungSpec } from '../spec.js';
import { addAttempt } from '../state.js';
import type { Task } from '../task.js';
import { invokeAgent } from './invoke.js';
import { reviewPrompt } from './prompts.js';

const FAILURES_BEFORE_REVIEW = 2;
const REVIEW = 'review';

/** After repeated failure, what a fresh conversation makes of it. One review serves the rest of the task. */
export async function reviewAdvice(task: Task, rung: RungSpec): Promise<string | undefined> {
  const { state, site, signal } = task;
  const done = state.attempts.find(({ kind }) => kind === REVIEW);
  const failures = state.attempts.filter(({ verdict, kind }) => verdict === 'FAIL' && kind !== 'reuse');
  const failed = failures.at(-1);
  if (done || !state.spec.review || failed === undefined || failures.length < FAILURES_BEFORE_REVIEW)
    return done?.answer;

  const who = { rung: rung.id, agent: rung.agent, model: rung.model ?? null };
  const review = addAttempt(state, { kind: REVIEW, slot: REVIEW, workspace: REVIEW, ...who });
  const workspace = await site.open(REVIEW, failed.commit ?? site.base.commit);
  await invokeAgent(task, review, { rung, workspace, prompt: reviewPrompt(state, failed), signal });
  if (review.trouble) review.answer = undefined;
  review.ended_at = Date.now();
  task.save();
  await site.discard(REVIEW);
  return review.answer;
}
