import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Command } from '../../../../protocol/bridge.js';
import type { RunContext } from '../../../runs/context.js';
import { SetupError } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readText } from '../../../system/text/read-text.js';
import { KINDS } from '../../../tasks/kinds.js';
import { refuseIfEditsAreDenied } from '../../../tasks/ladder/may-edit.js';
import { planTask } from '../../../tasks/plan.js';
import { planText } from '../../../tasks/results/plan-text.js';
import { claimTask, taskFolder } from '../../../tasks/saved/task-folder.js';
import type { TaskSpec } from '../../../tasks/spec.js';
import { newTaskState } from '../../../tasks/state.js';
import { takeBase } from '../../../tasks/workspaces/base.js';
import { contextFrom } from '../../flags.js';
import { print, printJson } from '../../output.js';
import { carryOutBatch, carryOutTask, type Output } from './carry-out.js';
import { checkedSpec, countFlag, readGoal, readSpec } from './read-spec.js';

/** Starts a new task or batch, or only prints its plan. */
export async function start(goal: string | undefined, args: Command, output: Output): Promise<number | undefined> {
  const { flags } = output;
  if (flags.tasks !== undefined && goal !== undefined) throw new SetupError('give a goal or --tasks, not both');
  if (flags.tasks === undefined && flags.jobs !== undefined)
    throw new SetupError('--jobs needs --tasks; for one task, see --best-of');
  const context = await contextFrom({ ...flags, steer: true }, { stored: !flags['dry-run'] });
  const shared = await readSpec(context, flags, args);
  const jobs = countFlag('--jobs', flags.jobs) ?? 1;
  const id = randomUUID();
  const specs =
    flags.tasks === undefined
      ? [checkedSpec(context, { ...shared, goal: await readGoal(goal, flags['goal-file']) })]
      : await listedSpecs(context, { ...shared, batch: id, delivery: 'branch' }, flags.tasks);
  if (flags['dry-run']) return printPlans(context, specs, flags.json);
  if (KINDS[shared.kind].changesFiles) await refuseIfEditsAreDenied(context, shared.ladder);

  const release = claimTask(context.home, id);
  try {
    const folder = taskFolder(context.home, id);
    const base = await takeBase({ ...context, folder, inPlace: shared.inPlace }).catch((error) => {
      rmSync(folder, { recursive: true, force: true });
      throw error;
    });
    const [only] = specs;
    if (only && flags.tasks === undefined) return await carryOutTask(context, newTaskState(id, only, base), output);
    const tasks = specs.map((spec) => ({ id: randomUUID(), spec }));
    return await carryOutBatch(context, { id, base, jobs, tasks, elapsedMs: 0 }, output);
  } finally {
    release();
  }
}

async function listedSpecs(context: RunContext, shared: Omit<TaskSpec, 'goal'>, path: string): Promise<TaskSpec[]> {
  const { parseTaskList } = await import('../../../tasks/batches/task-list.js');
  return parseTaskList(readText(path, '--tasks', INPUT_LIMITS.tasks), path).map(
    ({ goal, name, verify, protect = [] }) => {
      const checks = {
        ...shared.checks,
        commands: verify ?? shared.checks.commands,
        protect: [...shared.checks.protect, ...protect],
      };
      return checkedSpec(context, { ...shared, goal, name, checks });
    },
  );
}

async function printPlans(context: RunContext, specs: readonly TaskSpec[], json: boolean): Promise<undefined> {
  for (const [index, spec] of specs.entries()) {
    const plan = await planTask(context, spec);
    if (json) printJson(plan);
    else print(`${index > 0 ? '\n' : ''}${planText(plan)}`);
  }
}
