import { preview } from '../../../supervisor/loop/digest.js';
import type { Budget } from '../../budget.js';
import { KINDS } from '../../kinds.js';
import type { TaskSummary } from '../../results/task-summary.js';
import { runTask } from '../../run-task.js';
import { MAX_GOAL_BYTES, type TaskSpec } from '../../spec.js';
import { type Attempt, newTaskState, type TaskState } from '../../state.js';
import type { StageHooks } from '../../task.js';
import { applyRejection, approvalText, requestApproval, subjectOf } from '../approvals.js';
import { nameOf, type Stage } from '../batch.js';
import type { Engine } from '../engine.js';
import type { Handover } from '../stage-record.js';

const QUOTED_GOAL = 300;

/** A `goal` or an `ask` is an ordinary task, whose base is the work of its needs. */
export function runTaskStage(
  engine: Engine,
  stage: Stage,
  start: Handover,
  draft?: TaskSpec['draft'],
): Promise<Handover | undefined> {
  const { states } = engine.progress;
  const work = async (budget: Budget): Promise<TaskSummary> => {
    const state =
      states.get(stage.id) ?? newTaskState(stage.id, specAt(engine, stage, start, draft), engine.baseAt(start));
    states.set(stage.id, state);
    applyRejection(state, engine.recordOf(stage));
    const { summary } = await runTask({ ...engine.around, budget, stage: hooksOf(engine, stage, start) }, state);
    if (summary.resume_command === undefined) states.delete(stage.id);
    return summary;
  };
  const isFree = (): boolean =>
    states.get(stage.id)?.attempts.some(({ verdict }) => verdict === 'PASS') ?? draft?.isWhole ?? false;
  return engine.perform(stage, work, isFree);
}

function specAt(engine: Engine, stage: Stage, start: Handover, draft: TaskSpec['draft']): TaskSpec {
  const { spec } = stage;
  const notes = [...(spec.briefing ? [spec.briefing] : []), ...start.notes];
  const room = Math.max(0, MAX_GOAL_BYTES - Buffer.byteLength(spec.goal));
  const whole = notes.join('\n\n');
  const fits = Buffer.byteLength(whole) <= room;
  if (!fits) engine.say(stage, `what its needs have to tell is cut to fit the ${MAX_GOAL_BYTES} bytes of a prompt`);
  const briefing = (fits ? whole : notes.map((note) => cut(note, room / notes.length)).join('\n\n')) || undefined;
  const lifted = (spec.checks.conflicts ?? []).map((path) => `!${path}`);
  const protect = [...spec.checks.protect, ...start.protect, ...lifted];
  // Experience knows a result by its goal alone.
  return { ...spec, briefing, draft, checks: { ...spec.checks, protect }, reuse: spec.reuse && briefing === undefined };
}

function cut(text: string, bytes: number): string {
  return Buffer.byteLength(text) <= bytes ? text : `${Buffer.from(text).subarray(0, bytes).toString()}\n[cut]`;
}

function hooksOf(engine: Engine, stage: Stage, start: Handover): StageHooks {
  return {
    async isApproved(task, winner) {
      if (!stage.approve) return true;
      const approval = requestApproval(engine.recordOf(stage), await subjectOf(task, winner));
      engine.saveRecord(stage);
      if (approval.decision !== 'approved') return false;
      const others = winner.evidence.filter(({ verifier }) => verifier !== 'approval');
      winner.evidence = [{ verifier: 'approval', verdict: 'PASS', detail: approvalText(approval) }, ...others];
      return true;
    },
    handOver: (state, winner) => engine.saveRecord(stage, { handover: handoverOf(stage, start, state, winner) }),
  };
}

function handoverOf(stage: Stage, start: Handover, { spec, tip }: TaskState, winner: Attempt): Handover {
  const { changesFiles, endsRed } = KINDS[spec.kind];
  const { answer, commit = start.commit, changes } = winner;
  const [name, goal] = [nameOf(stage), preview(spec.goal, QUOTED_GOAL)];
  if (!changesFiles)
    return { ...start, name, answer, notes: [`The stage "${name}" was asked: ${goal}\nIts answer:\n${answer}`] };
  const paths = changes.map(({ path }) => path);
  return {
    name,
    commit,
    tips: tip ? [tip] : start.tips,
    commands: endsRed ? [] : spec.checks.commands,
    protect: endsRed ? [...start.protect, ...paths] : start.protect,
    notes: endsRed ? [`A test for this is already written, in ${paths.join(', ')}. It fails now, and must pass.`] : [],
  };
}
