import { existsSync } from 'node:fs';
import type { Command } from '../../../../protocol/bridge.js';
import { LIMIT_NAMES } from '../../../../protocol/limit-names.js';
import type { Limits } from '../../../controller/config.js';
import type { RunContext } from '../../../runs/context.js';
import { dataFolder } from '../../../settings/home.js';
import { SetupError } from '../../../system/setup-error.js';
import { plainLine } from '../../../system/text/plain-text.js';
import { shortId } from '../../../system/text/summary-text.js';
import { answerQuestion, openQuestion } from '../../../tasks/attempts/question.js';
import type { Batch, Stage } from '../../../tasks/batches/batch.js';
import { storedGoal } from '../../../tasks/results/stored-goal.js';
import { exitCodeOf, type TaskSummary } from '../../../tasks/results/task-summary.js';
import { findTask } from '../../../tasks/saved/find-task.js';
import { claimTask, readTaskFile, writeTaskFile } from '../../../tasks/saved/task-folder.js';
import type { TaskSpec } from '../../../tasks/spec.js';
import type { TaskState } from '../../../tasks/state.js';
import { contextFrom, overridesFrom } from '../../flags.js';
import { note } from '../../output.js';
import { carryOutBatch, carryOutTask, type Output, reportTask } from './carry-out.js';
import type { RunFlags } from './options.js';
import { amendSpec, countFlag } from './read-spec.js';

const FIXED_AT_THE_START: readonly (keyof RunFlags)[] = [
  ...(['models', 'goal-file', 'ask', 'repairs', 'review', 'best-of', 'reuse', 'policy', 'tasks', 'verify'] as const),
  ...(['protect', 'max-diff-lines', 'allow-empty', 'schema', 'forbid-tool', 'setup', 'carry', 'in-place'] as const),
  ...(['allow-failing', 'allow-test-changes', 'require', 'workflow', 'measure', 'rounds', 'maximize'] as const),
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
    const batch = readTaskFile<Batch>(home, id, 'batch');
    if (flags.answer !== undefined)
      giveAnswer(home, batch?.tasks.map((stage) => stage.id) ?? [id], flags.answer, flags.stage);
    const result = readTaskFile<TaskSummary>(home, id, 'result');
    if (result) {
      note(`task ${shortId(id)} is already over, and nothing was run`);
      await reportTask(result, storedGoal(home, id), output);
      return exitCodeOf(result);
    }
    const state = readTaskFile<TaskState>(home, id, 'state');
    if (state) {
      state.spec = await amendSpec(state.spec, flags, args);
      return await carryOutTask(await contextOf(state.spec, home, flags), state, output);
    }
    if (batch?.tasks[0] === undefined) throw new SetupError(`task ${shortId(id)} never began; start it anew`);
    const { limits = {} } = await overridesFrom(flags);
    for (const stage of batch.tasks) {
      stage.spec = await amendSpec(stage.spec, flags, args);
      raiseOwnLimit(batch, stage, limits);
    }
    if (batch.shared) {
      const amended = await amendSpec({ ...batch.shared, batch: undefined }, flags, args);
      batch.shared = { ...amended, batch: id };
    }
    batch.jobs = countFlag('--jobs', flags.jobs) ?? batch.jobs;
    return await carryOutBatch(await contextOf(batch.tasks[0].spec, home, flags), batch, output);
  } finally {
    release();
  }
}

function giveAnswer(home: string, ids: readonly string[], answer: string, stage: string | undefined): void {
  if (answer.trim() === '') throw new SetupError('--answer: it is empty');
  const asking = ids.flatMap((id) => readTaskFile<TaskState>(home, id, 'state') ?? []).filter(openQuestion);
  const names = plainLine(asking.map(({ spec }) => spec.name).join(', '));
  const [state, other] = asking.filter(({ spec }) => stage === undefined || spec.name === stage);
  if (state === undefined) throw new SetupError(`--answer: ${stage ?? 'it'} has no open question`);
  if (other) throw new SetupError(`--answer: several stages have asked; name one with --stage. They are ${names}`);
  answerQuestion(state, answer.trim());
  writeTaskFile(home, state.id, 'state', state);
}

/** The file is not read again, so a stage that its own limit has stopped takes the new one too. */
function raiseOwnLimit({ ending }: Batch, { spec, limits: own }: Stage, given: Limits): void {
  const rows = own && ending?.tasks.filter(({ name, part_of }) => name === spec.name || part_of === spec.name);
  for (const { summary } of rows ?? []) {
    const name = LIMIT_NAMES.find((each) => each === summary?.stop_reason);
    if (own && name && own[name] !== undefined && own[name] === summary?.stop?.limit)
      own[name] = given[name] ?? own[name];
  }
}

function contextOf({ cwd, policy, trust }: TaskSpec, home: string, { tuned }: RunFlags): Promise<RunContext> {
  if (!existsSync(cwd)) throw new SetupError(`the task's folder ${cwd} is gone`);
  process.env.AAC_HOME &&= home;
  process.chdir(cwd);
  return contextFrom({ policy, trust, tuned, steer: true }, { stored: true });
}
