import { resolve, sep } from 'node:path';
import type { Command } from '../../../../protocol/bridge.js';
import { readTime } from '../../../history/reports/read-time.js';
import { bridgeNamed } from '../../../runs/bridges.js';
import type { RunContext } from '../../../runs/context.js';
import { duration, wholeNumber } from '../../../settings/quantities.js';
import { texts } from '../../../settings/sections/task.js';
import { checkoutOf } from '../../../system/repository.js';
import { messageOf, SetupError } from '../../../system/setup-error.js';
import { INPUT_LIMITS } from '../../../system/text/input-limits.js';
import { readText } from '../../../system/text/read-text.js';
import { findWorkflow, readStages } from '../../../tasks/batches/file/read-stages.js';
import { missingCheckText } from '../../../tasks/check-spec.js';
import { defaultLadder } from '../../../tasks/ladder/defaults.js';
import { resolveLadder } from '../../../tasks/ladder/rungs.js';
import type { RungSpec } from '../../../tasks/spec.js';
import type { TriedWorkflow, Variations } from '../../../tasks/trials/arms.js';
import { trialSpec } from '../../../tasks/trials/attempt.js';
import { digestOf } from '../../../tasks/trials/grounds.js';
import type { Checks } from '../../../tasks/verifiers/checks.js';
import { pathWithin } from '../../../tasks/workspaces/relocate.js';
import { readFlag } from '../../flags.js';
import { note } from '../../output.js';
import { namedModels } from '../run/read-ladder.js';
import { countFlag, splitAtCommas } from '../run/read-spec.js';
import type { TrialFlags } from './options.js';

const USUAL_COMMITS = 150;

export interface TrialRequest {
  checks: Checks;
  carry: string[];
  commits: number;
  since?: number;
  seed: number;
  maxTasks?: number;
  jobs: number;
  /** Empty only for a dry run that knows no agent. */
  ladder: RungSpec[];
  variations: Variations;
}

/** The flags over the settings. All that can be refused is refused here, before the slow search for tasks. */
export function readRequest(context: RunContext, flags: TrialFlags, args: Command): TrialRequest {
  const { task } = context.settings;
  const commands = readFlag('--verify', texts, flags.verify) ?? task.verify;
  const request = {
    checks: {
      commands,
      setup: flags.setup ?? task.setup,
      timeoutMs: readFlag('--verify-timeout', duration, flags['verify-timeout']) ?? task.verify_timeout,
      ...{ protect: [], forbiddenTools: [], allowEmpty: false },
    },
    carry: [...task.carry, ...splitAtCommas(readFlag('--carry', texts, flags.carry) ?? [])].filter(Boolean),
    commits: countFlag('--commits', flags.commits) ?? USUAL_COMMITS,
    since: flags.since === undefined ? undefined : readTime('--since', flags.since, Date.now()),
    seed: readFlag('--seed', wholeNumber, flags.seed) ?? 0,
    maxTasks: countFlag('--max-tasks', flags['max-tasks']),
    jobs: countFlag('--jobs', flags.jobs) ?? 1,
  };
  const { max_cost, max_tokens, max_daily_cost } = context.config.limits;
  if (!flags['dry-run'] && (max_cost ?? max_tokens ?? max_daily_cost) === undefined)
    throw new SetupError('a trial needs a cap: add --max-cost DOLLARS or --max-tokens N. --dry-run estimates the cost');
  if (commands.length === 0) throw new SetupError(missingCheckText(context));
  const ladder = ladderIfKnown(context, flags, args);
  const files = (flags.with ?? []).map((path) => instructionFile(context.cwd, path));
  const tuned = flags.tuned ? tunedFor(context, ladder) : undefined;
  const workflow =
    flags.workflow === undefined ? undefined : workflowFor(context, flags.workflow, request.checks, ladder);
  return { ...request, ladder, variations: { files, tuned, workflow } };
}

/** Its stages are read once here, so that a fault in the file is refused before any spend. */
function workflowFor(context: RunContext, name: string, checks: Checks, ladder: readonly RungSpec[]): TriedWorkflow {
  const path = findWorkflow(name);
  const [stages = []] = ladder.map((rung) => readStages(context, path, trialSpec(context, checks, rung, 'goal')));
  const digest = digestOf(readText(path, '--workflow', INPUT_LIMITS.tasks));
  return { name, digest, stages: stages.filter(({ isCommand }) => !isCommand).length };
}

function ladderIfKnown(context: RunContext, flags: TrialFlags, args: Command): RungSpec[] {
  try {
    return readModels(context, flags, args);
  } catch (error) {
    if (!flags['dry-run'] || flags.agent !== undefined || !(error instanceof SetupError)) throw error;
    note(`there is no estimate of the cost: ${messageOf(error)}`);
    return [];
  }
}

function readModels(context: RunContext, flags: TrialFlags, args: Command): RungSpec[] {
  const say = (text: string): unknown => flags.quiet || note(text);
  const models = namedModels(context, flags);
  const ladder = resolveLadder(context, flags.agent ?? context.settings.task.agent, models, args, say);
  const [own] = ladder;
  if (models.length > 0 || own === undefined) return ladder;
  const usual = defaultLadder(bridgeNamed(context.bridges, own.bridge));
  say(usual?.reason ?? `${own.agent} is tried on its default model; name others with --models`);
  return usual ? resolveLadder(context, own.agent, usual.value, args) : ladder;
}

function tunedFor({ config: { tuned = {} } }: RunContext, ladder: readonly RungSpec[]): Variations['tuned'] {
  const untuned = [...new Set(ladder.map(({ bridge }) => bridge))].filter((bridge) => tuned[bridge] === undefined);
  if (untuned.length === 0) return tuned;
  const message = `--tuned: \`aac tune\` proposes nothing for ${untuned.join(', ')}`;
  if (ladder.every(({ bridge }) => untuned.includes(bridge)))
    throw new SetupError(`${message}, so there is nothing to compare`);
  note(message);
  return tuned;
}

function instructionFile(cwd: string, given: string): Variations['files'][number] {
  const text = readText(given, '--with', INPUT_LIMITS.goal);
  const path = pathWithin(checkoutOf(cwd) ?? cwd, resolve(cwd, given));
  if (path === undefined)
    throw new SetupError(`--with ${given}: the file must be in the repository, where the harness reads it`);
  return { path: path.replaceAll(sep, '/'), text };
}
