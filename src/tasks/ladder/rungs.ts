import type { Bridge, Command } from '../../../protocol/bridge.js';
import { bridgeNamed } from '../../runs/bridges.js';
import type { RunContext } from '../../runs/context.js';
import { namedAgent } from '../../runs/named-agent.js';
import { SetupError } from '../../system/setup-error.js';
import type { RungSpec } from '../spec.js';
import { defaultAgent, installedAgents } from './defaults.js';

/** The two protocols, whose agents come from the settings and have no command line that aac knows. */
export const [NATIVE, ACP] = ['native', 'acp'];

/** Turns `--agent`, `--models` and the arguments after `--` into rungs. `chose` hears of an agent that aac picked. */
export function resolveLadder(
  context: RunContext,
  agent: string | undefined,
  models: readonly string[],
  args: Command,
  chose: (reason: string) => void = () => undefined,
): RungSpec[] {
  const names = [
    ...context.bridges.filter((bridge) => bridge.taskCommand).map(({ name }) => name),
    ...Object.keys(context.settings.agents),
  ];
  const isAgent = (name: string): boolean => names.includes(name) || namedAgent(context, name) !== undefined;
  const choices = `use one of ${names.join(', ')}, or add your own under agents: in aac.yaml`;
  if (agent !== undefined && !isAgent(agent))
    throw new SetupError(`--agent ${agent}: aac cannot give it a task; ${choices}`);

  const unnamedAgent = (): string => {
    const found = defaultAgent(context.bridges, context.env);
    if (found) chose(found.reason);
    if (found) return found.value;
    const installed = installedAgents(context.bridges, context.env);
    const why = installed.length > 0 ? `Several are installed: ${installed.join(', ')}` : 'None of them is on PATH';
    throw new SetupError(`say who does the work with --agent NAME; ${choices}. ${why}`);
  };
  let usual = agent ?? (models.length === 0 ? unnamedAgent() : undefined);
  const rungs = (models.length > 0 ? models : [`${usual}:`]).map((id) => {
    // A model's own name may hold a colon, so only a known agent counts as a prefix.
    const [, prefix = '', rest = ''] = /^([^:]*):(.*)$/.exec(id) ?? [];
    if (!isAgent(prefix)) usual ??= unnamedAgent();
    const [name = '', model] = isAgent(prefix) ? [prefix, rest] : [usual, id];
    return { id: model === '' ? name : id, agent: name, model: model || undefined, ...programOf(context, name) };
  });
  return withArguments(rungs, usual, args);
}

/** One harness's arguments mean nothing to another, so they go to `--agent`, or else to the first rung's. */
export function withArguments(
  rungs: readonly Omit<RungSpec, 'args'>[],
  agent: string | undefined,
  args: Command,
): RungSpec[] {
  const receiver = rungs.some((rung) => rung.agent === agent) ? agent : rungs[0]?.agent;
  return rungs.map((rung) => ({ ...rung, args: rung.agent === receiver ? args : [] }));
}

/** The command that gives a rung's agent a prompt. */
export function commandFor(bridge: Bridge, rung: RungSpec, prompt: string, conversation: string | undefined): Command {
  const { model, args, command = [] } = rung;
  if (bridge.taskCommand) {
    const own = command.slice(programLength(bridge, command));
    const built = bridge.taskCommand({ prompt, model, conversation, args: [...own, ...args] });
    return command.length === 0 ? built : [...command.slice(0, command.length - own.length), ...built.slice(1)];
  }
  const values: Record<string, string> = { '{goal}': prompt, '{model}': model ?? '' };
  const filled = command.map((word) => word.replace(/\{(goal|model)\}/g, (name) => values[name] ?? name));
  const hasPrompt = bridge.name === ACP || command.some((word) => word.includes('{goal}'));
  return [...filled, ...args, ...(hasPrompt ? [] : [prompt])];
}

function programOf(context: RunContext, name: string): Pick<RungSpec, 'bridge' | 'command'> {
  const configured = namedAgent(context, name);
  if (configured === undefined) return { bridge: name };
  const { command } = configured;
  const detected = context.bridges.find(
    (bridge) => (bridge.taskCommand || bridge.name === ACP) && bridge.detectCommand?.(command),
  );
  return { command, bridge: bridgeNamed(context.bridges, configured.bridge ?? detected?.name ?? NATIVE).name };
}

/** How many words name the program, a launcher such as `env` included. */
function programLength(bridge: Bridge, command: Command): number {
  const index = command.findIndex((word) => word.split(/[/\\]/).at(-1) === bridge.executable);
  return Math.min(command.length, Math.max(0, index) + 1);
}
