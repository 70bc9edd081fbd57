import type { Bridge } from '../../../protocol/bridge.js';
import type { RunContext } from '../../runs/context.js';
import { type Default, defaultAgent, defaultLadder, installedAgents } from '../../tasks/ladder/defaults.js';
import { suggestCheck, suggestSetup } from '../../tasks/verifiers/suggest.js';
import type { KnownModel } from '../inventory/models.js';

const MAX_RUNGS = 3;

export interface Found {
  /** The agents on PATH. The one that is written comes first. */
  agents: string[];
  /** Its ladder, cheapest first. */
  models: string[];
  verify: string | undefined;
  setup: string | undefined;
  /** What was chosen and why, a sentence for each. */
  reasons: string[];
}

/** What the command line says. */
export interface Given {
  project: string | undefined;
  agent?: string;
  models?: readonly string[];
}

type Machine = Pick<RunContext, 'bridges' | 'env' | 'user'>;

export function findStartingPoints(machine: Machine, known: readonly KnownModel[], given: Given): Found {
  const usedBy = (agent: string): string[] =>
    known
      .filter(({ sources, price }) => price !== null && sources.includes(agent))
      .sort((a, b) => (a.price?.output ?? 0) - (b.price?.output ?? 0))
      .map(({ id }) => id);
  const installed = installedAgents(machine.bridges, machine.env).sort((a, b) => usedBy(b).length - usedBy(a).length);
  const agent = chooseAgent(machine, given, installed, usedBy(installed[0] ?? '').length > 0);
  const ladder = chooseLadder(machine, given, agent.value, usedBy(agent.value ?? ''));
  const verify = given.project && suggestCheck(given.project);
  const setup = given.project && verify && suggestSetup(given.project);
  const check = verify
    ? `the check is \`${verify}\`, going by the project's files`
    : 'there is no check, since no test command was found; set task.verify';
  const reasons = [agent.reason, ladder.reason, ...(given.project ? [check] : [])];
  if (setup) reasons.push(`each attempt first runs \`${setup}\`, since the project's packages are not installed`);
  const agents = [...new Set([...(agent.value === undefined ? [] : [agent.value]), ...installed])];
  return { agents, models: [...ladder.value], verify, setup, reasons };
}

function chooseAgent(
  { bridges, env, user }: Machine,
  given: Given,
  installed: readonly string[],
  hasHistory: boolean,
): Default<string | undefined> {
  const own = user?.parsed.task.agent;
  if (given.agent !== undefined) return { value: given.agent, reason: `the agent is ${given.agent}, from --agent` };
  if (own !== undefined) return { value: own, reason: `the agent is ${own}, as in your own settings` };
  const [first] = installed;
  if (first === undefined) return { value: undefined, reason: 'there is no agent, since no harness is on PATH' };
  const why = hasHistory ? 'the one whose recent runs used the most models' : 'the first';
  const reason = `the agent is ${first}, ${why} of ${installed.join(', ')}; --agent names another`;
  return defaultAgent(bridges, env) ?? { value: first, reason };
}

function chooseLadder(
  { bridges, user }: Machine,
  { models }: Given,
  agent: string | undefined,
  used: readonly string[],
): Default<readonly string[]> {
  if (models) return { value: models, reason: `the models are ${models.join(', ')}, from --models` };
  const own = (user?.parsed.task.agent ?? agent) === agent ? (user?.parsed.models.map(({ id }) => id) ?? []) : [];
  if (own.length > 0) return { value: own, reason: `the models are ${own.join(', ')}, as in your own settings` };
  const bridge = bridges.find(({ name }) => name === agent);
  const reason = `there is no ladder, since aac does not know the models of ${agent ?? 'your agent'}; set models`;
  return ladderOf(bridge, used) ?? { value: [], reason };
}

/** Runs on other models than the harness's own show that the user has another provider. */
function ladderOf(bridge: Bridge | undefined, used: readonly string[]): Default<string[]> | undefined {
  const own = bridge && defaultLadder(bridge);
  if (used.length < 2 || own?.value.some((model) => used.some((id) => id.includes(model)))) return own;
  const value = used.length > MAX_RUNGS ? [...used.slice(0, MAX_RUNGS - 1), ...used.slice(-1)] : [...used];
  return { value, reason: `the models are ${value.join(', ')}, those of your recent ${bridge?.name} runs` };
}

/** It names no path of this machine, so it can be committed. Limits are left as comments, for the user to choose. */
export function starterSettings({ agents, models, verify, setup }: Found): string {
  const [agent, ...others] = agents;
  const text = JSON.stringify;
  const rungs = (models.length > 0 ? models : ['SMALL_MODEL', 'LARGE_MODEL']).map((id) => text(id)).join(', ');
  return `# Settings for aac. Flags win over a project's file, and that wins over the one in the data folder.
# To use a setting that is commented out, delete its # and that of its section. \`aac doctor\` checks the result.

# The ladder${agent === undefined ? '' : ` for ${agent}`}, cheapest first. \`aac run\`, and a run under --steer, start on the first and climb when it fails.
# \`aac trial\` measures which ladder suits your code.
${models.length > 0 ? '' : '#'}models: [${rungs}]

# aac stops a run at a limit. Dollars are list prices, also on a subscription.
# A limit in a project's file, a daily cap too, holds only in that project. One in the data folder's file holds in all.
#limits:
#  max_cost: 5
#  max_daily_cost: 50
#  max_time: 30m

# Dollars for a million tokens, for a model that \`aac models\` shows with no price.
#prices:
#  my-model: {input: 1, output: 5}

# For \`aac run GOAL\`. A project's file may run commands only after \`aac trust\`.
${agent === undefined && verify === undefined ? '#' : ''}task:
  ${agent === undefined ? '#agent: AGENT' : `agent: ${/^[a-z][\w-]*$/.test(agent) ? agent : text(agent)}`}${others.length > 0 ? ` # also found: ${others.join(', ')}` : ''}
  ${verify === undefined ? '#verify: TEST_COMMAND' : `verify: ${text(verify)}`}${setup ? `\n  setup: ${text(setup)} # delete this line once you have installed the packages` : ''}
`;
}
