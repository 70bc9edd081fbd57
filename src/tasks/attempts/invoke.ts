import { randomUUID } from 'node:crypto';
import { parseRung } from '../../../protocol/rungs.js';
import { priceOf } from '../../controller/ladder.js';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { openRun } from '../../runs/open-run.js';
import type { Display } from '../../supervisor/display.js';
import { superviseAgent } from '../../supervisor/supervise.js';
import { ACP, commandFor } from '../ladder/rungs.js';
import { attemptLabel } from '../progress.js';
import type { RungSpec } from '../spec.js';
import type { Attempt } from '../state.js';
import type { Task } from '../task.js';
import { inUsersTerms } from '../workspaces/relocate.js';
import type { Workspace } from '../workspaces/site.js';
import { driveAcp } from './acp-client.js';
import { CANCELLED, INTERRUPTED, troubleOf } from './trouble.js';
import { Witness } from './witness.js';

export interface Invocation {
  rung: RungSpec;
  workspace: Workspace;
  prompt: string;
  conversation?: string;
  /** Aborted when the attempt is no longer needed. */
  signal: AbortSignal;
}

/** Runs an attempt's agent as a child run, which holds its spend, and notes in the attempt what it did. */
export async function invokeAgent(task: Task, attempt: Attempt, invocation: Invocation): Promise<void> {
  const { rung, workspace, conversation, signal } = invocation;
  const prompt = workspace.relocate(invocation.prompt);
  const { context, budget, progress, state } = task;
  const bridge = bridgeNamed(context.bridges, rung.bridge);
  const command = commandFor(bridge, rung, prompt, conversation);
  const witness = new Witness(workspace.root);
  let display: Display | undefined;
  attempt.run = randomUUID();
  task.save();

  const run = await openRun(childContext(task, rung, bridge.taskCommand === undefined), {
    source: state.spec.isTrial ? 'trial' : 'task',
    id: attempt.run,
    parent: task.run.id,
    command,
    prepare(opened) {
      display = progress.board.show(opened, `attempt ${attempt.number}: ${attemptLabel(state, attempt)}`, budget);
      opened.watch(witness);
    },
  });
  budget.track(run);
  const halt = (): void =>
    void run.record({ type: 'halt', stop: task.run.state.stop ?? { reason: 'user', detail: 'cancelled' } });
  if (signal.aborted) halt();
  signal.addEventListener('abort', halt);
  const briefing = { AAC_GOAL: prompt, AAC_MODEL: rung.model, AAC_CONVERSATION: conversation };
  const editor = bridge.name === ACP ? driveAcp({ cwd: workspace.cwd, prompt, conversation }) : undefined;
  // Such an agent would go on with a model of its own choice, and its work would count as this rung's.
  if (editor) void witness.modelRefused.then(halt);
  const { checkers, runtime } = context.settings;
  const outcome = await superviseAgent(run, {
    ...{ command, bridge, bridges: context.bridges, checkers, runtime, answers: true },
    display: editor && display ? { ...display, replacesStdout: false } : display,
    steer: bridge.steer !== undefined,
    cwd: workspace.cwd,
    env: { ...workspace.env, ...(bridge.taskCommand ? {} : briefing) },
    stdin: editor?.stdin,
    stdout: editor?.stdout,
  })
    .catch(async (error) => {
      budget.release(run, await run.finish({ exitCode: null, failed: true }));
      throw error;
    })
    .finally(() => signal.removeEventListener('abort', halt));
  const wasCut = signal.aborted;
  const summary = await run.finish({ ...outcome.ending, resumeCommand: undefined, stop: budget.wholeStopOf(run) });
  budget.release(run, summary);
  const top = state.spec.ladder.at(-1)?.model;
  if (top !== undefined) state.topPrice ??= priceOf(run.state, top);

  const error = outcome.error ?? editor?.refusal;
  const refusal = error === undefined ? editor && witness.refusal : ({ cause: 'agent', detail: error } as const);
  const cut = task.interrupted.aborted ? INTERRUPTED : wasCut && !task.signal.aborted ? CANCELLED : undefined;
  const trouble = cut ?? refusal ?? troubleOf(summary, witness, run.state.lastEnd?.error);
  const answer = witness.answer && inUsersTerms(witness.answer, workspace.move);
  Object.assign(attempt, { summary, trouble, answer, trajectory: witness.trajectory });
}

/** The task's controller has chosen the model, so an agent that asks is given just that one. */
function childContext({ context, budget, state }: Task, { model }: RungSpec, asks: boolean): RunContext {
  const pinned =
    model !== undefined && asks ? { ladder: [model], default_model: parseRung(model).model } : { ladder: [] };
  const scoped = { limits: budget.remaining(), tool_scope: state.spec.checks.tools };
  return { ...context, withheld: [], config: { ...context.config, ...pinned, ...scoped } };
}
