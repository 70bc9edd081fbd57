import { posix } from 'node:path';
import { rememberAnswer, rememberFailure, rememberResult } from '../../store/experience/remember.js';
import { noteUse, retire } from '../../store/experience/write.js';
import { KINDS } from '../kinds.js';
import { kindsOf } from '../proof/proof.js';
import { totalCost, wholeUsd } from '../results/total-summary.js';
import { type Attempt, summariesOf, type TaskState } from '../state.js';
import type { Task } from '../task.js';
import { decisive, type ToolCall } from '../verifiers/checks.js';
import { exactPatch } from '../workspaces/changes.js';
import { type Past, pushToTeam, withExperience } from './experience-store.js';

const DECLINED = 'the user declined it';

/** Stores what a task that is over has shown: its proven result, and the approaches that failed. */
export async function keepExperience(task: Task, winner: Attempt | undefined): Promise<void> {
  const { state } = task;
  await settleReuse(task);
  await withExperience(task, async (past) => {
    const lastOfEachRung = new Map(
      state.attempts.filter(({ verdict }) => verdict === 'FAIL').map((each) => [each.rung, each]),
    );
    for (const failed of lastOfEachRung.values()) {
      if (failed.rung === null || failed.rung === winner?.rung || failed.changes.length === 0) continue;
      const { verifier, detail: reason = '' } = decisive(failed.evidence) ?? {};
      // Work that only lacked proof may well be right.
      if (verifier === 'proof') continue;
      const failure = { ...past.at, ...workOf(state, failed), changed: pathsOf(failed), reason };
      await pushToTeam(task, rememberFailure(past.db, failure));
    }
    if (winner && winner.kind !== 'reuse') await keepWinner(task, past, winner);
  });
}

/** A reuse that passed is counted, and one that failed or was declined is never offered again. */
export async function settleReuse(task: Task): Promise<void> {
  const { state } = task;
  const attempt = state.attempts.find(({ kind }) => kind === 'reuse');
  const id = state.reused?.id;
  const outcome = attempt?.verdict === 'PASS' ? 'hit' : attempt?.verdict === 'FAIL' ? 'rejected' : undefined;
  if (id === undefined || outcome === undefined || state.experience === outcome) return;
  state.experience = outcome;
  const { verifier, detail = '' } = decisive(attempt?.evidence ?? []) ?? {};
  // Another check may yet prove what this one could not.
  if (outcome === 'rejected' && verifier === 'proof') return;
  if (outcome === 'hit' && !state.declined) return withExperience(task, ({ db }) => noteUse(db, id));
  await withExperience(task, ({ db }) => retire(db, id, state.declined ? DECLINED : detail));
  await pushToTeam(task, id);
}

async function keepWinner(task: Task, { db, at, tree }: Past, winner: Attempt): Promise<void> {
  const { state, site, say } = task;
  const work = { ...at, tree, ...workOf(state, winner) };
  if (!KINDS[state.spec.kind].changesFiles) return void rememberAnswer(db, { ...work, answer: winner.answer ?? '' });
  if (winner.commit === undefined || winner.changes.length === 0 || kindsOf(winner.proof).length === 0) return;
  const patch = await exactPatch(site.git, site.base.commit, winner.commit);
  const read = mentionedPaths(work.trajectory, at.folder);
  const { id, withheld } = rememberResult(db, {
    ...work,
    patch,
    changed: pathsOf(winner),
    read,
    summary: winner.answer,
  });
  // It is kept as retired, so that the same patch is not taken in from elsewhere.
  if (state.declined) return retire(db, id, DECLINED);
  if (withheld !== undefined) say(`the patch is not kept for reuse, because ${withheld}`);
  await pushToTeam(task, id);
}

function workOf(
  state: TaskState,
  last: Attempt,
): { task: string; model: string | null; usd: number | null; trajectory: ToolCall[] } {
  const line = state.attempts.filter(({ workspace }) => workspace === last.workspace);
  const usd = wholeUsd(totalCost(summariesOf(line)));
  return { task: state.id, model: last.rung, usd, trajectory: line.flatMap(({ trajectory }) => trajectory) };
}

function pathsOf({ changes }: Attempt): string[] {
  return changes.map(({ path }) => path);
}

/** Agents also read with the shell, so every word of a command may be a file. Those that are not get dropped later. */
function mentionedPaths(trajectory: readonly ToolCall[], folder: string): string[] {
  const words = trajectory.flatMap(({ paths = [], input, kind }) => [
    ...paths,
    ...(kind === 'shell' ? input.split(/[\s"';|&<>()]+/) : []),
  ]);
  return [...new Set(words.flatMap((word) => [posix.normalize(word), posix.join(folder, word)]))];
}
