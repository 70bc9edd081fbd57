import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RunContext } from '../../../runs/context.js';
import { packageFile } from '../../../system/package/paths.js';
import { SetupError } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readText } from '../../../system/text/read-text.js';
import type { TaskSpec } from '../../spec.js';
import type { Stage } from '../batch.js';
import { branchOf, distinctNames } from '../branch-names.js';
import { type ListedTask, parseTaskList } from '../task-list.js';
import { stageOf } from './stage-of.js';

const GOAL = '{goal}';
const BUILT_IN = 'examples/workflows';

/** What the command line says of the stages that have rounds. */
export type RoundFlags = Pick<ListedTask, 'rounds' | 'measure' | 'maximize'>;

/** The stages of a file. `shared.goal` is the workflow's, and empty for a file of tasks. */
export function readStages(context: RunContext, path: string, shared: TaskSpec, flags: RoundFlags = {}): Stage[] {
  const isWorkflow = shared.goal !== '';
  const distinct = distinctNames();
  const stages: Stage[] = [];
  const inspect = (listed: ListedTask): void => {
    const task = listed.rounds ? withRoundFlags(listed, flags) : listed;
    const stage = isWorkflow ? workflowStage(context, shared, task) : stageOf(context, shared, task);
    const label = task.id === undefined ? stage.spec.goal.toLowerCase() : task.name;
    stages.push({ ...stage, spec: { ...stage.spec, branch: distinct(branchOf(shared.batch ?? '', label)) } });
  };
  parseTaskList(readText(path, isWorkflow ? '--workflow' : '--tasks', INPUT_LIMITS.tasks), path, { inspect });
  const [unused] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (unused && !stages.some(({ rounds }) => rounds))
    throw new SetupError(`--${unused}: no stage of ${path} has rounds`);
  return stages;
}

/** A built-in name wins, so that a file in a project cannot pass for it. */
export function findWorkflow(name: string): string {
  const folder = packageFile(BUILT_IN);
  const names = readdirSync(folder).map((file) => basename(file, '.yaml'));
  if (names.includes(name)) return join(folder, `${name}.yaml`);
  if (existsSync(name) && !statSync(name).isDirectory()) return name;
  throw new SetupError(`--workflow ${name}: there is no such file; the built-in ones are ${names.join(', ')}`);
}

function withRoundFlags(task: ListedTask, { rounds, measure, maximize }: RoundFlags): ListedTask {
  return {
    ...task,
    rounds: rounds ?? task.rounds,
    measure: measure ?? task.measure,
    maximize: maximize ?? task.maximize,
  };
}

/** The goal is never put into a command, where a shell would read it. */
function workflowStage(context: RunContext, shared: TaskSpec, task: ListedTask): Stage {
  const fill = (text: string | undefined): string | undefined => text?.replaceAll(GOAL, () => shared.goal);
  const namesGoal = (task.goal ?? task.ask)?.includes(GOAL);
  const briefing = namesGoal ? undefined : `This is one stage of a larger task: ${shared.goal}`;
  return stageOf(
    context,
    { ...shared, briefing, reuse: false },
    { ...task, goal: fill(task.goal), ask: fill(task.ask) },
  );
}
