import { bridgeNamed } from '../../runs/bridges.js';
import { RESUME_PROMPT } from '../../supervisor/supervise.js';
import { KINDS } from '../kinds.js';
import type { RungSpec } from '../spec.js';
import { type Attempt, addAttempt, startingCommit } from '../state.js';
import type { Task } from '../task.js';
import { invokeAgent } from './invoke.js';
import { commitMessage, judgeAttempt, recordWork } from './judge.js';
import { adviceNote, answerNote, openingPrompt, paragraphs, repairNote } from './prompts.js';
import { bestAttempt } from './ranking.js';
import { reviewAdvice } from './review.js';

/** The attempts that one decision starts: a rung's first candidates, or one repair. */
export interface Round {
  rung: RungSpec;
  /** How many repairs this rung has had, this one included. */
  repairs: number;
  /** How often this very round has been run before, and met a provider's error. */
  retries: number;
  width: number;
  /** The attempt to repair. */
  after?: Attempt;
}

interface Assignment extends Round {
  slot: string;
  notes: (string | undefined)[];
  signal: AbortSignal;
}

/** Runs a round's candidates side by side and gives the best. The first that passes cancels those still at work. */
export async function runRound(task: Task, round: Round): Promise<Attempt> {
  const { state, site } = task;
  const slots = Array.from({ length: round.width }, (_, index) => `${round.repairs}/${index}/${round.rung.id}`);
  const hasWork = slots.some((slot) => !settledIn(task, slot));
  const advice = hasWork ? await reviewAdvice(task, round.rung) : undefined;
  const notes = [advice && adviceNote(advice), round.after ? undefined : state.hint];
  const needless = new AbortController();
  const signal = AbortSignal.any([task.signal, needless.signal]);
  const results = await Promise.allSettled(
    slots.map(async (slot) => {
      const attempt = settledIn(task, slot) ?? (await work(task, { ...round, slot, notes, signal }));
      if (attempt.verdict === 'PASS') needless.abort();
      return attempt;
    }),
  );
  const attempts = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const best = bestAttempt(attempts);
  if (best === undefined) throw results.find((result) => result.status === 'rejected')?.reason;
  for (const result of results)
    if (result.status === 'rejected') task.say(`a candidate could not run: ${result.reason}`);
  for (const name of new Set(state.attempts.filter(({ commit }) => commit).map(({ workspace }) => workspace))) {
    if (name !== best.workspace) await site.discard(name);
  }
  return best;
}

/** An attempt that is already paid for, and that another try of the agent would not help. */
function settledIn({ state }: Task, slot: string): Attempt | undefined {
  const last = state.attempts.findLast((attempt) => attempt.slot === slot);
  const isUnanswered = last?.cause === 'question' && last.reply === undefined;
  return last && (last.cause === null || last.cause === 'check' || isUnanswered) ? last : undefined;
}

async function work(task: Task, assignment: Assignment): Promise<Attempt> {
  const { state, site } = task;
  const { rung, slot, after, notes, signal } = assignment;
  const unfinished = state.attempts.findLast((attempt) => attempt.slot === slot);
  const from = unfinished ?? after;
  const kind = unfinished ? 'retry' : after ? 'repair' : 'fresh';
  const who = { rung: rung.id, agent: rung.agent, model: rung.model ?? null };
  const attempt = addAttempt(state, {
    kind,
    slot,
    workspace: from?.workspace ?? String(state.attempts.length + 1),
    ...who,
  });
  task.save();

  const workspace = await site.open(attempt.workspace, from?.commit ?? startingCommit(state));
  const { resumes = true } = bridgeNamed(task.context.bridges, rung.bridge);
  const conversation = resumes && from?.summary?.steps ? (from.summary.conversation ?? undefined) : undefined;
  const repair = after && repairNote(state, after);
  const prompt = paragraphs(
    conversation === undefined
      ? [
          openingPrompt(state, attempt.workspace),
          from?.changes.length ? 'The files hold earlier work on this.' : undefined,
          repair,
          ...notes,
        ]
      : [unfinished && (answerNote(unfinished) ?? RESUME_PROMPT), repair, ...notes],
  );
  await invokeAgent(task, attempt, { rung, workspace, prompt, conversation, signal });
  const { changesFiles } = KINDS[state.spec.kind];
  await recordWork(
    site,
    attempt,
    changesFiles ? await workspace.snapshot(commitMessage(state), attempt.trajectory) : site.base.commit,
  );
  task.save();
  await judgeAttempt(task, attempt, signal);
  // A harness that cannot resume the conversation can still start a new one on the same files.
  const couldNotResume = conversation !== undefined && attempt.cause === 'agent' && !attempt.summary?.steps;
  return couldNotResume ? work(task, assignment) : attempt;
}
