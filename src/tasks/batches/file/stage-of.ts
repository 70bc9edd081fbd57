import { randomUUID } from 'node:crypto';
import type { RunContext } from '../../../runs/context.js';
import { SetupError } from '../../../system/setup-error.js';
import { checkSpec } from '../../check-spec.js';
import { resolveLadder } from '../../ladder/rungs.js';
import type { RungSpec, TaskSpec } from '../../spec.js';
import type { Checks } from '../../verifiers/checks.js';
import type { Stage } from '../batch.js';
import type { ListedTask } from '../task-list.js';

/** A stage of a file, over what the command line gave. With no agent there, `shared.ladder` is empty. */
export function stageOf(context: RunContext, shared: TaskSpec, task: ListedTask): Stage {
  const { name, needs, approve, run, ask, limits, rounds, maximize = false, split } = task;
  const kind = ask ? 'question' : task.expect ? 'test' : 'change';
  const spec: TaskSpec = {
    ...shared,
    ...{ name, kind, goal: task.goal ?? ask ?? run ?? '', delivery: 'branch' },
    ladder: run ? [] : ladderOf(context, shared.ladder, task),
    checks: checksOf(shared.checks, task),
    repairs: task.repairs ?? shared.repairs,
    maxAttempts: task.max_attempts ?? shared.maxAttempts,
    bestOf: task.best_of ?? (ask ? 1 : shared.bestOf),
    // A person's rejection needs a conversation to go back to.
    reuse: shared.reuse && kind !== 'test' && !approve && !rounds && !split,
  };
  if (!run) checkSpec(context, spec);
  if (rounds && task.measure === undefined)
    throw new SetupError('rounds need a command that prints a number; give it with --measure COMMAND');
  if ((rounds || split || task.expect) && spec.checks.commands.length === 0)
    throw new SetupError('it needs a check that is a command; give one with --verify COMMAND');
  const stage = { id: randomUUID(), spec, needs, approve, limits, split };
  return { ...stage, isCommand: run ? true : undefined, rounds: rounds ? { count: rounds, maximize } : undefined };
}

/** One harness's models and arguments mean nothing to another. */
function ladderOf(context: RunContext, shared: RungSpec[], { agent, models, rung }: ListedTask): RungSpec[] {
  const named = models?.flatMap((list) => list.split(',').map((model) => model.trim())).filter(Boolean) ?? [];
  const usual = named.length > 0 ? [] : shared.filter((each) => each.agent === (agent ?? each.agent));
  const who = agent ?? shared[0]?.agent ?? context.settings.task.agent;
  const ladder =
    usual.length > 0
      ? usual
      : resolveLadder(context, who, named, []).map((own) => ({
          ...own,
          args: shared.find((each) => each.agent === own.agent)?.args ?? [],
        }));
  return rung === 'top' ? ladder.slice(-1) : ladder;
}

function checksOf(shared: Checks, task: ListedTask): Checks {
  const { goal, verify, protect = [], require = [], allow_failing = [], tools, forbid_tools = [] } = task;
  const isChange = goal !== undefined && task.expect === undefined;
  const scope = { only: tools ?? shared.tools?.only, never: [...(shared.tools?.never ?? []), ...forbid_tools] };
  return {
    ...shared,
    commands: verify ?? (goal === undefined ? [] : shared.commands),
    timeoutMs: task.verify_timeout ?? shared.timeoutMs,
    protect: [...shared.protect, ...protect],
    require: isChange ? [...new Set([...(shared.require ?? []), ...require])] : [],
    schema: isChange ? shared.schema : undefined,
    allowFailing: [...(shared.allowFailing ?? []), ...allow_failing],
    allowEmpty: task.allow_empty ?? shared.allowEmpty,
    maxDiffLines: task.max_diff_lines ?? shared.maxDiffLines,
    forbiddenTools: [...shared.forbiddenTools, ...forbid_tools],
    tools: tools || forbid_tools.length > 0 ? scope : shared.tools,
    measure: task.measure,
  };
}
