import { openRun } from '../runs/open-run.js';
import { watchDeadlines } from '../supervisor/loop/deadlines.js';
import { messageOf, SetupError } from '../system/setup-error.js';
import { shortId } from '../system/text/summary-text.js';
import { recordWork } from './attempts/judge.js';
import { bestAttempt } from './attempts/ranking.js';
import { judgeLeftovers, salvageWork } from './attempts/recover.js';
import { checkBeforehand } from './baseline.js';
import { deliver } from './deliver.js';
import { KINDS } from './kinds.js';
import { climbLadder } from './ladder/climb-ladder.js';
import { concludeAfter, haltedConclusion, passed } from './ladder/conclusions.js';
import { controllerContext, introduceTask } from './ladder/task-controller.js';
import { finishLearning, startLearning, type TaskLearning } from './learning/policy/task-learning.js';
import { exitCodeOf, isOver, summariseTask, type TaskSummary } from './results/task-summary.js';
import { estimateTopRung } from './results/top-rung.js';
import { keepExperience } from './reuse/keep-experience.js';
import { tryExperience } from './reuse/try-experience.js';
import { emptyTaskFolder, writeTaskFile } from './saved/task-folder.js';
import { TaskKeeper } from './saved/task-keeper.js';
import { addAttempt, type TaskState } from './state.js';
import type { Conclusion, Surroundings, Task } from './task.js';
import { openSite } from './workspaces/open-site.js';

/** At these the agents stop by their own limits, and what they have done is still checked. */
const SPENDING_LIMITS = ['max_cost', 'max_tokens', 'max_daily_cost'];
const NOT_THE_POLICYS_FAULT = ['provider', 'model_unavailable', 'agent'];

export interface TaskResult {
  summary: TaskSummary;
  exitCode: number;
}

/** Takes a task, new or resumed, to its end. The caller has claimed it, and has counted its earlier spend. */
export async function runTask(around: Surroundings, state: TaskState): Promise<TaskResult> {
  const { context, budget, progress } = around;
  const { id, spec } = state;
  const stopping = new AbortController();
  const signal = AbortSignal.any([around.interrupted, stopping.signal]);
  const tell = (text: string): void => progress.board.note(spec.name === undefined ? text : `${spec.name}: ${text}`);
  const say = (text: string): unknown => progress.quiet || tell(text);
  const site = await openSite(context, state, signal, { say, warn: (message) => run.warn(message) });
  const learning = await startLearning(context, {
    id,
    ladder: spec.ladder.map((rung) => rung.id),
    goal: spec.goal,
    policyFlag: spec.policy,
  });
  let hadFault = false;
  const run = await openRun(controllerContext(context, spec, learning, budget.remaining()), {
    source: spec.isTrial ? 'trial' : 'task',
    ...(state.hasBegun ? { parent: id } : { id }),
    prepare: (opened) =>
      void opened.watch({
        name: 'view',
        warned: (message) => tell(`warning: ${message}`),
        logged({ made }) {
          hadFault ||= made?.fault !== undefined;
        },
      }),
  });
  void run.stopped.then(({ reason }) => SPENDING_LIMITS.includes(reason) || stopping.abort());
  introduceTask(run, spec, learning);

  const keeper = new TaskKeeper(context.home, (message) => run.warn(message, 'store'));
  const [began, earlierMs] = [performance.now(), state.elapsedMs];
  const save = (): void => {
    state.elapsedMs = Math.round(earlierMs + performance.now() - began);
    keeper.save(state);
    progress.update(state);
  };
  const task: Task = { ...around, state, site, keeper, run, signal, save, say };
  return closeTask(task, await conclude(task), () => learn(task, learning, hadFault));
}

async function closeTask(task: Task, conclusion: Conclusion, learnFromIt: () => Promise<void>): Promise<TaskResult> {
  const { context, state, site, keeper, run } = task;
  const { status, stop, winner } = conclusion;
  state.status = status;
  if (isOver(state) && state.attempts.length > 0) await keepExperience(task, winner);
  task.save();
  await site.close(isOver(state)).catch((error) => run.warn(`${messageOf(error)}; see \`aac worktrees list\``));
  if (isOver(state) && !state.spec.isTrial) await learnFromIt();

  if (stop && !run.state.stop) run.record({ type: 'halt', stop });
  run.report({ type: 'end', ok: winner !== undefined });
  const ending = { exitCode: null, interrupted: status === 'interrupted', stop: task.budget.wholeStopOf(run) };
  const figures = { top: estimateTopRung(task, winner), hourlyRateUsd: context.settings.runtime.hourly_rate_usd };
  const summary = summariseTask(state, conclusion, run.summary(ending), figures);
  // Whoever sees the run end, such as a team's store, must find the task complete.
  keeper.save(state, summary);
  keeper.close();
  await run.finish(ending);
  if (isOver(state)) {
    if (winner) task.stage?.handOver(state, winner);
    writeTaskFile(context.home, state.id, 'result', summary);
    emptyTaskFolder(context.home, state.id);
  }
  return { summary, exitCode: conclusion.exitCode ?? exitCodeOf(summary) };
}

/** This is the boundary at which a fault of git, the disk or aac becomes the task's end, with its work kept. */
async function conclude(task: Task): Promise<Conclusion> {
  const deadlines = watchDeadlines(task.run);
  try {
    const conclusion = await solve(task).finally(deadlines.cancel);
    const { winner } = conclusion;
    if (winner && (await task.stage?.isApproved(task, winner)) === false) return { status: 'waiting', winner };
    await deliver(task, conclusion);
    return conclusion;
  } catch (error) {
    const detail = error instanceof Error && !(error instanceof SetupError) ? error.stack : messageOf(error);
    return task.interrupted.aborted ? { status: 'interrupted' } : { status: 'blocked', detail };
  }
}

async function solve(task: Task): Promise<Conclusion> {
  const { state, site } = task;
  if (state.spec.batch === undefined) task.say(`${state.hasBegun ? 'resuming ' : ''}task ${shortId(state.id)}`);
  Object.assign(state, { status: 'running', hasBegun: true });
  task.save();
  await salvageWork(site, state);
  await addDraft(task);
  const unready = state.attempts.length > 0 ? await checkBeforehand(task) : undefined;
  if (unready) return unready;
  await judgeLeftovers(task);
  const best = bestAttempt(state.attempts);
  if (best?.verdict === 'PASS') return passed(task, best);
  const early =
    (best?.kind === 'merge' ? concludeAfter(task, best) : undefined) ??
    haltedConclusion(task) ??
    (await checkBeforehand(task));
  if (early) return early;
  const { end, made } = await tryExperience(task);
  return end ?? climbLadder(task, made);
}

async function addDraft({ state, site }: Task): Promise<void> {
  const { draft } = state.spec;
  if (!draft?.isWhole || state.attempts.length > 0) return;
  await recordWork(site, addAttempt(state, { kind: 'merge', slot: 'merge', workspace: 'merge' }), draft.commit);
}

async function learn({ context, state, run }: Task, learning: TaskLearning, hadFault: boolean): Promise<void> {
  if (!KINDS[state.spec.kind].changesFiles || state.attempts.every(({ rung }) => rung === null)) return;
  const hadError = hadFault || state.attempts.some(({ cause }) => NOT_THE_POLICYS_FAULT.includes(cause ?? ''));
  for (const warning of await finishLearning(context, learning, { hadError })) run.warn(warning);
}
