import type { MadeDecision } from '../../controller/advance.js';
import { patchedTree } from '../../store/experience/git-tree.js';
import { hintText } from '../../store/experience/hint-text.js';
import { findAnswer, lookUp } from '../../store/experience/look-up.js';
import { retire } from '../../store/experience/write.js';
import { commitMessage, judgeAttempt, recordWork } from '../attempts/judge.js';
import { KINDS } from '../kinds.js';
import { concludeAfter, passed } from '../ladder/conclusions.js';
import { askForNext, giveReceipt, reportVerdict } from '../ladder/task-controller.js';
import { taskFolder } from '../saved/task-folder.js';
import { addAttempt } from '../state.js';
import type { Conclusion, Task } from '../task.js';
import { commitTree } from '../workspaces/changes.js';
import { type Past, pullFromTeam, pushToTeam, withExperience } from './experience-store.js';
import { settleReuse } from './keep-experience.js';

const REUSE = 'reuse';
/** A prior: the goal and the files are the same, and only the check is still to come. */
const CONFIDENCE = 0.95;

interface Offer {
  id: string;
  task: string | null;
  commit: string;
  answer?: string;
}

/** Offers the controller an earlier result. Gives the task's end, or a decision that chose something else. */
export async function tryExperience(task: Task): Promise<{ end?: Conclusion; made?: MadeDecision }> {
  const { state, run, site } = task;
  const earlier = state.attempts.find(({ kind }) => kind === REUSE);
  if (earlier?.cause === 'check') return { end: concludeAfter(task, earlier) };
  if (state.attempts.length > 0) return {};
  const offer = await withExperience(task, (past) => findOffer(task, past));
  if (offer === undefined) return {};

  run.record({ type: 'experience', offers: [{ id: offer.id, confidence: CONFIDENCE }] });
  const made = askForNext(run, true);
  if (made.decision.action !== 'REUSE_EXPERIENCE') return { made };
  giveReceipt(run, made);
  state.reused = { id: offer.id, task: offer.task };
  const attempt = addAttempt(state, { kind: REUSE, slot: REUSE, workspace: REUSE, answer: offer.answer });
  await recordWork(site, attempt, offer.commit);
  task.save();
  await judgeAttempt(task, attempt);
  reportVerdict(run, attempt, false);
  if (attempt.verdict === 'FAIL') await settleReuse(task);
  return { end: attempt.verdict === 'PASS' ? passed(task, attempt) : concludeAfter(task, attempt) };
}

/** Also leaves, in the state, the hint for the agents that may follow. */
async function findOffer(task: Task, { db, at, tree }: Past): Promise<Offer | undefined> {
  const { state, site, context } = task;
  const base = site.base.commit;
  state.experience = 'miss';
  if (!KINDS[state.spec.kind].changesFiles) {
    const found = findAnswer(db, at, tree);
    return found && { id: found.id, task: found.task, commit: base, answer: found.text };
  }
  await pullFromTeam(task, at);
  const { reuse, ...recall } = lookUp(db, at, tree);
  // A stored patch comes with no answer for a schema to check, so there it is only a hint.
  const needsAnswer = state.spec.checks.schema !== undefined;
  state.hint = hintText(reuse && needsAnswer ? { ...recall, hints: [reuse] } : recall);
  if (state.hint !== undefined) state.experience = 'hint';
  if (reuse === undefined || needsAnswer) return undefined;
  const patched = await patchedTree(site.git, base, reuse, taskFolder(context.home, state.id));
  if (patched === undefined) {
    retire(db, reuse.id, 'its patch does not apply');
    await pushToTeam(task, reuse.id);
    return undefined;
  }
  return { id: reuse.id, task: reuse.task, commit: await commitTree(site.git, patched, base, commitMessage(state)) };
}
