import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Command } from '../../../../protocol/bridge.js';
import type { RunContext } from '../../../runs/context.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainSummary } from '../../../tasks/batches/stages/plain-summary.js';
import { checkSpec } from '../../../tasks/check-spec.js';
import { KINDS } from '../../../tasks/kinds.js';
import { whyNotToStart } from '../../../tasks/ladder/may-edit.js';
import { exitCodeOf } from '../../../tasks/results/task-summary.js';
import { claimTask, taskFolder } from '../../../tasks/saved/task-folder.js';
import type { TaskSpec } from '../../../tasks/spec.js';
import { newTaskState } from '../../../tasks/state.js';
import { takeBase } from '../../../tasks/workspaces/base.js';
import type { Base } from '../../../tasks/workspaces/site.js';
import { contextFrom } from '../../flags.js';
import { note } from '../../output.js';
import { carryOutBatch, carryOutTask, type Output, reportTask } from './carry-out.js';
import { printBatchPlan, printTaskPlan } from './dry-run.js';
import { countFlag, readGoal, readSpec } from './read-spec.js';

/** Starts a new task, batch or workflow, or only prints its plan. */
export async function start(word: string | undefined, args: Command, output: Output): Promise<number | undefined> {
  const { flags } = output;
  const { tasks: file, workflow, measure, maximize } = flags;
  if (file !== undefined && word !== undefined) throw new SetupError('give a goal or --tasks, not both');
  const hasStages = (file ?? workflow) !== undefined;
  if (!hasStages && flags.jobs !== undefined)
    throw new SetupError('--jobs needs --tasks or --workflow; for one task, see --best-of');
  const stray = hasStages ? undefined : (['measure', 'maximize', 'rounds'] as const).find((flag) => flags[flag]);
  if (stray) throw new SetupError(`--${stray} needs --workflow explore`);
  const context = await contextFrom({ ...flags, steer: true }, { stored: !flags['dry-run'] });
  const given = await readSpec(context, flags, args);
  const spec = { ...given, goal: file === undefined ? await readGoal(word, flags['goal-file']) : '' };
  const id = randomUUID();
  if (!hasStages) {
    checkSpec(context, spec);
    if (flags['dry-run']) return printTaskPlan(context, spec, flags.json);
    const detail = await editRefusal(context, [spec]);
    if (detail === undefined)
      return fromBase(context, id, [spec], (base) => carryOutTask(context, newTaskState(id, spec, base), output));
    // A program gets a summary, as it does when an edit is denied on the way.
    const summary = plainSummary({ id, spec }, { result: 'blocked', detail, resume_command: undefined });
    await reportTask(summary, spec.goal, output);
    return exitCodeOf(summary);
  }

  const { findWorkflow, readStages } = await import('../../../tasks/batches/file/read-stages.js');
  const { MAX_ROUNDS } = await import('../../../tasks/batches/file/entry.js');
  const [jobs = 1, rounds] = [countFlag('--jobs', flags.jobs), countFlag('--rounds', flags.rounds, MAX_ROUNDS)];
  const shared = { ...spec, batch: id };
  const tasks = readStages(context, file ?? findWorkflow(workflow ?? ''), shared, { rounds, measure, maximize });
  const batch = {
    id,
    jobs,
    tasks,
    shared,
    elapsedMs: 0,
    workflow: workflow === undefined ? undefined : { name: workflow },
  };
  if (flags['dry-run']) return printBatchPlan(context, batch, flags.json);
  const specs = tasks.map((stage) => stage.spec);
  const refusal = await editRefusal(context, specs);
  if (refusal !== undefined) throw new SetupError(refusal);
  return fromBase(context, id, specs, (base) => carryOutBatch(context, { ...batch, base }, output));
}

function editRefusal(context: RunContext, specs: readonly TaskSpec[]): Promise<string | undefined> {
  const editors = specs.flatMap(({ kind, ladder }) => (KINDS[kind].changesFiles ? ladder : []));
  const rungs = new Map(editors.map((rung) => [`${rung.agent} ${rung.id}`, rung]));
  return whyNotToStart(context, [...rungs.values()], note, isInPlace(specs));
}

function isInPlace(specs: readonly TaskSpec[]): boolean {
  return specs.some(({ inPlace }) => inPlace);
}

/** Claims the ID, and gives `work` a snapshot of the user's files. */
async function fromBase(
  context: RunContext,
  id: string,
  specs: readonly TaskSpec[],
  work: (base: Base) => Promise<number>,
): Promise<number> {
  const release = claimTask(context.home, id);
  try {
    const folder = taskFolder(context.home, id);
    const base = await takeBase({ ...context, folder, inPlace: isInPlace(specs) }).catch((error) => {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    });
    return await work(base);
  } finally {
    release();
  }
}
