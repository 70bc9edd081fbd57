import { openForReading } from '../../store/database.js';
import { eventsOf, findRun } from '../../store/run-queries.js';
import { KINDS } from '../kinds.js';
import type { Attempt, TaskState } from '../state.js';
import type { Task } from '../task.js';
import type { Site } from '../workspaces/site.js';
import { commitMessage, judgeAttempt, recordWork } from './judge.js';
import { INTERRUPTED } from './trouble.js';
import { Witness } from './witness.js';

/** Gives each attempt that a kill cut off the spend that the ledger has of it. */
export function recoverSpend(home: string, state: TaskState): void {
  const cutOff = state.attempts.filter(({ run, summary }) => run !== null && summary === undefined);
  if (cutOff.length === 0) return;
  const db = openForReading(home);
  for (const attempt of cutOff) {
    const isRecorded = db.prepare('SELECT 1 FROM runs WHERE id = ?').get(attempt.run) !== undefined;
    const run = isRecorded && attempt.run !== null ? findRun(db, attempt.run) : undefined;
    const witness = new Witness(state.base.root);
    for (const event of run ? eventsOf(db, run) : []) witness.logged({ event });
    // The ledger has only the start of an answer, so work that is judged by its answer has to go on.
    const isDone =
      run?.status === 'completed' &&
      !witness.failure &&
      !KINDS[state.spec.kind].needsAnswer &&
      !state.spec.checks.schema;
    const summary = run?.summary && {
      ...run.summary,
      status: run.status === 'running' ? ('interrupted' as const) : run.status,
    };
    Object.assign(attempt, {
      summary: summary ?? undefined,
      trajectory: witness.trajectory,
      trouble: isDone ? undefined : INTERRUPTED,
    });
  }
  db.close();
}

/** Commits what the attempts that a kill cut off have left in their workspaces. */
export async function salvageWork(site: Site, state: TaskState): Promise<void> {
  for (const attempt of state.attempts.filter(({ commit, kind }) => commit === undefined && kind !== 'review')) {
    const before = state.attempts.findLast(
      ({ workspace, commit }) => workspace === attempt.workspace && commit !== undefined,
    );
    const hasWorked = attempt.run !== null && KINDS[state.spec.kind].changesFiles;
    const left = hasWorked
      ? await site.salvage(attempt.workspace, commitMessage(state), attempt.trajectory)
      : undefined;
    if (left === undefined) attempt.trouble = INTERRUPTED;
    await recordWork(site, attempt, left ?? before?.commit ?? site.base.commit);
  }
}

/** Checks what an earlier process did not get to check. No agent runs, but for a review. */
export async function judgeLeftovers(task: Task): Promise<void> {
  const { attempts, spec } = task.state;
  // The pause since a kill is no part of an attempt's time.
  for (const attempt of attempts) attempt.ended_at ??= attempt.started_at + (attempt.summary?.duration_ms ?? 0);
  const isOpen = (attempt: Attempt): boolean =>
    attempt.verdict === null ||
    (attempt.verdict === 'PASS' && attempt.proof === undefined && KINDS[spec.kind].changesFiles) ||
    (attempt.verdict === 'INCONCLUSIVE' && attempts.findLast(({ slot }) => slot === attempt.slot) === attempt);
  for (const attempt of attempts.filter((each) => each.kind !== 'review' && isOpen(each)))
    await judgeAttempt(task, attempt);
}
