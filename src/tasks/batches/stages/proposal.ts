import type { RunContext } from '../../../runs/context.js';
import { SetupError } from '../../../system/setup-error.js';
import { paragraphs } from '../../attempts/prompts.js';
import type { TaskSpec } from '../../spec.js';
import { nameOf, type Stage } from '../batch.js';
import { stageOf } from '../file/stage-of.js';
import { type ListedTask, parseTaskList } from '../task-list.js';
import { partOf } from './added-stage.js';

const MAX_STAGES = 20;
/** None of these can reach further than the user's own command line. */
const ALLOWED_KEYS = [
  'name',
  'id',
  'goal',
  'ask',
  'run',
  'needs',
  'verify',
  'models',
  'protect',
  'forbid_tools',
  'tools',
  'limits',
];

export function proposalRules({ checks }: TaskSpec): string {
  return paragraphs([
    `Do not do the work. Propose at most ${MAX_STAGES} stages for smaller models, as a YAML list in a code fence:`,
    '```yaml\n- {id: parser, goal: "What to change, in full"}\n- {id: command, goal: "…", needs: [parser]}\n```',
    'A stage starts from the merged files of the stages that it needs, and the others run side by side. Use the keys id, goal, needs and verify.',
    `Each stage must pass these checks by itself, or those of them that you copy into its verify: ${JSON.stringify(checks.commands)}. No other command is allowed.`,
  ]);
}

/** The stages of an agent's answer. It throws, as for a user's file, and also for anything that the user did not give. */
export function readProposal(
  context: RunContext,
  owner: Stage,
  planner: Stage,
  number: number,
  answer: string,
): Stage[] {
  const fenced = [...answer.matchAll(/^```\w*[ \t]*\r?\n([\s\S]*?)^```/gm)].at(-1)?.[1];
  const label = (name: string): string => `${number}.${name}`;
  const stages: Stage[] = [];
  const inspect = (task: ListedTask): void => {
    const problem = overreach(owner, task);
    if (problem) throw new SetupError(problem);
    const { models, ...rest } = task;
    const ladder = owner.spec.ladder.filter(({ id }) => models?.includes(id) ?? true);
    const briefing = `This is one stage of a larger task, whose other stages are not yours: ${owner.spec.goal}`;
    const { spec, ...made } = stageOf(context, { ...owner.spec, ladder, briefing }, rest);
    const needs = task.needs?.length ? task.needs.map((need) => `${nameOf(owner)}/${label(need)}`) : [nameOf(planner)];
    stages.push({ ...made, ...partOf(owner, label(task.name), needs, spec) });
  };
  parseTaskList(fenced ?? answer, 'the proposal', { inspect, isList: true, most: MAX_STAGES });
  return stages;
}

function overreach({ spec, limits: own }: Stage, task: ListedTask): string | undefined {
  const { verify = [], run, models = [], protect = [], tools = [], limits = {} } = task;
  const key = Object.keys(task).find((name) => !ALLOWED_KEYS.includes(name));
  if (key) return `a proposal may not set ${key}`;
  if (/[+/]/.test(task.name)) return 'an id may not hold + or /';
  const command = verify.concat(run ?? []).find((line) => !spec.checks.commands.includes(line));
  if (command) return `\`${command}\` is not one of the user's checks`;
  const model = models.find((name) => !spec.ladder.some(({ id }) => id === name));
  if (model) return `${model} is not on the user's ladder`;
  if (protect.some((pattern) => pattern.startsWith('!'))) return 'a proposal may not lift a protection';
  const tool = tools.find((name) => spec.checks.tools?.only?.includes(name) === false);
  if (tool) return `the user did not allow the tool ${tool}`;
  const caps: Record<string, number | undefined> = { ...spec.limits, ...own };
  const [limit] = Object.entries(limits).find(([name, value = 0]) => value > (caps[name] ?? value)) ?? [];
  return limit && `its ${limit} is above the user's`;
}
