import type { Command } from '../../../../protocol/bridge.js';
import { isObject } from '../../../../protocol/json.js';
import type { RunContext } from '../../../runs/context.js';
import { duration, wholeNumber } from '../../../settings/quantities.js';
import { proofKinds, texts } from '../../../settings/sections/task.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readText, readTextOrStdin } from '../../../system/text/read-text.js';
import { withArguments } from '../../../tasks/ladder/rungs.js';
import { MAX_CANDIDATES, type RungSpec, type TaskSpec } from '../../../tasks/spec.js';
import { compileContract } from '../../../tasks/verifiers/output-contract.js';
import { overridesFrom, readFlag } from '../../flags.js';
import type { RunFlags } from './options.js';
import { readLadder } from './read-ladder.js';

const CONFLICTS: [keyof RunFlags, (keyof RunFlags)[]][] = [
  ['in-place', ['best-of', 'tasks', 'workflow']],
  ['workflow', ['tasks', 'ask']],
  ['tasks', ['ask', 'approve', 'goal-file']],
];

/** The flags over the settings. The goal is the caller's to add. */
export async function readSpec(context: RunContext, flags: RunFlags, args: Command): Promise<Omit<TaskSpec, 'goal'>> {
  for (const [flag, others] of CONFLICTS) {
    const other = flags[flag] && others.find((name) => flags[name]);
    if (other) throw new SetupError(`--${flag} and --${other} cannot be used together`);
  }
  const { task } = context.settings;
  const list = (flag: 'verify' | 'protect' | 'carry' | 'forbid-tool' | 'allow-failing' | 'require'): string[] =>
    readFlag(`--${flag}`, texts, flags[flag]) ?? [];
  const required = readFlag('--require', proofKinds, splitAtCommas(list('require'))) ?? [];
  if (flags.ask && required.length > 0) throw new SetupError('--ask and --require cannot be used together');
  const require = [...new Set([...task.require, ...required])];
  const review = flags.review ?? task.review;
  if (review === false && require.includes('review'))
    throw new SetupError('a review is required, but --no-review or task.review turns reviews off');
  return {
    kind: flags.ask ? 'question' : 'change',
    cwd: context.cwd,
    ladder: sharedLadder(context, flags, args),
    checks: {
      commands: flags.verify || flags.ask ? list('verify') : task.verify,
      setup: flags.setup ?? task.setup,
      timeoutMs: readFlag('--verify-timeout', duration, flags['verify-timeout']) ?? task.verify_timeout,
      protect: [...task.protect, ...splitAtCommas(list('protect'))].filter(Boolean),
      allowEmpty: flags['allow-empty'] ?? false,
      maxDiffLines: countFlag('--max-diff-lines', flags['max-diff-lines']) ?? task.max_diff_lines,
      allowFailing: [...task.allow_failing, ...list('allow-failing')],
      allowTestChanges: flags['allow-test-changes'],
      require,
      schema: flags.schema === undefined ? undefined : await readSchema(flags.schema),
      forbiddenTools: [...task.forbid_tools, ...splitAtCommas(list('forbid-tool'))].filter(Boolean),
    },
    carry: [...task.carry, ...splitAtCommas(list('carry'))].filter(Boolean),
    inPlace: flags['in-place'] ?? false,
    bestOf: countFlag('--best-of', flags['best-of'], MAX_CANDIDATES) ?? 1,
    repairs: readFlag('--repairs', wholeNumber, flags.repairs) ?? task.repairs,
    maxAttempts: countFlag('--max-attempts', flags['max-attempts']) ?? task.max_attempts,
    review: review ?? false,
    skipsReview: review === false,
    reuse: flags.reuse ?? task.reuse,
    delivery: deliveryOf(flags) ?? 'apply',
    limits: context.config.limits,
    policy: flags.policy,
    trust: flags.trust,
  };
}

/** What `--resume` may change: the limits, the way of delivery and the agent's arguments. The check stays as it was. */
export async function amendSpec(spec: TaskSpec, flags: RunFlags, args: Command): Promise<TaskSpec> {
  const timeoutMs = readFlag('--verify-timeout', duration, flags['verify-timeout']) ?? spec.checks.timeoutMs;
  return {
    ...spec,
    ladder: args.length > 0 ? withArguments(spec.ladder, flags.agent, args) : spec.ladder,
    checks: { ...spec.checks, timeoutMs },
    maxAttempts: countFlag('--max-attempts', flags['max-attempts']) ?? spec.maxAttempts,
    delivery: (spec.batch === undefined ? deliveryOf(flags) : undefined) ?? spec.delivery,
    limits: { ...spec.limits, ...(await overridesFrom(flags)).limits },
    trust: flags.trust ?? spec.trust,
  };
}

export async function readGoal(word: string | undefined, file: string | undefined): Promise<string> {
  if (word !== undefined && file !== undefined) throw new SetupError('give a goal or --goal-file, not both');
  const usesStdin = (word ?? file) === '-' || ((word ?? file) === undefined && !process.stdin.isTTY);
  const limit = INPUT_LIMITS.goal;
  const given = usesStdin
    ? await readTextOrStdin('-', limit)
    : file === undefined
      ? word
      : readText(file, '--goal-file', limit);
  const goal = given?.replace(/\r\n?/g, '\n').trim();
  if (!goal)
    throw new SetupError('give a goal, as in: aac run "Fix the failing test" --agent NAME --verify "npm test"');
  return goal;
}

export function countFlag(
  flag: string,
  value: string | undefined,
  most = Number.POSITIVE_INFINITY,
): number | undefined {
  const count = readFlag(flag, wholeNumber, value);
  if (count === undefined || (count >= 1 && count <= most)) return count;
  throw new SetupError(`${flag}: expected ${count < 1 ? 'at least 1' : `at most ${most}`}, not ${value}`);
}

/** A pattern with braces or brackets keeps its commas. */
export function splitAtCommas(items: readonly string[]): string[] {
  return items.flatMap((item) => (/[{(]/.test(item) ? item : item.split(',').map((part) => part.trim())));
}

/** The stages of a file may all name their agents, or need none. One that needs this ladder reports its absence. */
function sharedLadder(context: RunContext, flags: RunFlags, args: Command): RungSpec[] {
  try {
    return readLadder(context, flags, args);
  } catch (error) {
    const isAskedFor = (flags.agent ?? flags.models ?? context.settings.task.agent ?? args[0]) !== undefined;
    if (isAskedFor || (flags.tasks ?? flags.workflow) === undefined || !(error instanceof SetupError)) throw error;
    return [];
  }
}

function deliveryOf({ apply, approve }: RunFlags): TaskSpec['delivery'] | undefined {
  return apply === false ? 'branch' : approve ? 'approve' : apply ? 'apply' : undefined;
}

async function readSchema(path: string): Promise<object> {
  const text = readText(path, '--schema', INPUT_LIMITS.outputSchema);
  try {
    const schema: unknown = JSON.parse(text);
    if (!isObject(schema)) throw new Error('expected an object');
    await compileContract(schema);
    return schema;
  } catch (error) {
    throw new SetupError(`--schema ${path}: ${messageOf(error)}`);
  }
}
