import { existsSync } from 'node:fs';
import type { Command } from '../../../../protocol/bridge.js';
import type { RunContext } from '../../../runs/context.js';
import { dataFolder } from '../../../settings/home.js';
import { SetupError } from '../../../system/setup-error.js';
import { shortId } from '../../../system/text/summary-text.js';
import type { Batch } from '../../../tasks/batches/batch.js';
import { exitCodeOf, type TaskSummary } from '../../../tasks/results/task-summary.js';
import { findTask } from '../../../tasks/saved/find-task.js';
import { claimTask, readTaskFile } from '../../../tasks/saved/task-folder.js';
import type { TaskSpec } from '../../../tasks/spec.js';
import type { TaskState } from '../../../tasks/state.js';
import { contextFrom } from '../../flags.js';
import { note } from '../../output.js';
import { carryOutBatch, carryOutTask, type Output, reportTask } from './carry-out.js';
import type { RunFlags } from './options.js';
import { amendSpec, countFlag } from './read-spec.js';

const FIXED_AT_THE_START: readonly (keyof RunFlags)[] = [
  ...(['models', 'goal-file', 'ask', 'repairs', 'review', 'best-of', 'reuse', 'policy', 'tasks', 'verify'] as const),
  ...(['protect', 'max-diff-lines', 'allow-empty', 'schema', 'forbid-tool', 'setup', 'carry', 'in-place'] as const),
  ...(['allow-failing', 'allow-test-changes', 'require'] as const),
];

/** Goes on with a task or a batch, in the folder where it began. */
export async function resume(name: string, args: Command, output: Output): Promise<number> {
  const { flags } = output;
  if (flags['dry-run']) throw new SetupError('--resume and --dry-run cannot be used together');
  const ignored = FIXED_AT_THE_START.filter((flag) => flags[flag] !== undefined).map((flag) => `--${flag}`);
  if (ignored.length > 0)
    note(`warning: a resumed task keeps what it began with, so this is ignored: ${ignored.join(', ')}`);
  const home = dataFolder(process.env);
  const id = findTask(home, process.cwd(), name);
  const release = claimTask(home, id);
  try {
    const result = readTaskFile<TaskSummary>(home, id, 'result');
    if (result) {
      note(`task ${shortId(id)} is already over, and nothing was run`);
      await reportTask(result, output);
      return exitCodeOf(result);
    }
    const state = readTaskFile<TaskState>(home, id, 'state');
    if (state) {
      state.spec = await amendSpec(state.spec, flags, args);
      return await carryOutTask(await contextOf(state.spec, home, flags), state, output);
    }
    const batch = readTaskFile<Batch>(home, id, 'batch');
    const tasks = await Promise.all(
      (batch?.tasks ?? []).map(async (task) => ({ ...task, spec: await amendSpec(task.spec, flags, args) })),
    );
    if (batch === undefined || tasks[0] === undefined)
      throw new SetupError(`task ${shortId(id)} never began; start it anew`);
    const jobs = countFlag('--jobs', flags.jobs) ?? batch.jobs;
    return await carryOutBatch(await contextOf(tasks[0].spec, home, flags), { ...batch, tasks, jobs }, output);
  } finally {
    release();
  }
}

function contextOf({ cwd, policy, trust }: TaskSpec, home: string, { tuned }: RunFlags): Promise<RunContext> {
  if (!existsSync(cwd)) throw new SetupError(`the task's folder ${cwd} is gone`);
  process.env.AAC_HOME &&= home;
  process.chdir(cwd);
  return contextFrom({ policy, trust, tuned, steer: true }, { stored: true });
}
