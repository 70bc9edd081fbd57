import { split } from 'shlex';
import type { Command } from '../../protocol/bridge.js';
import type { LoadedSettings } from '../settings/loaded.js';
import { withheldNotice } from '../settings/withheld.js';
import { messageOf, SetupError } from '../system/setup-error.js';

/** An agent from `agents:` in the settings, or `undefined` when there is none by that name. */
export function namedAgent(loaded: LoadedSettings, name: string): { command: Command; bridge?: string } | undefined {
  const { settings, project, withheld } = loaded;
  if (withheld.includes('agents') && project && Object.hasOwn(project.parsed.agents, name)) {
    throw new SetupError(`cannot run the agent "${name}": ${withheldNotice(loaded)}`);
  }
  const agent = Object.hasOwn(settings.agents, name) ? settings.agents[name] : undefined;
  return (
    agent && {
      ...agent,
      command: typeof agent.command === 'string' ? splitCommand(agent.command, `agents.${name}`) : agent.command,
    }
  );
}

/** Words with shell-style quoting. No shell runs, so `$`, `|` and `*` are plain characters. */
export function splitCommand(line: string, where: string): Command {
  let words: string[];
  try {
    words = split(line);
  } catch (error) {
    throw new SetupError(`${where}: ${messageOf(error)}, in: ${line}`);
  }
  if (words.length === 0) throw new SetupError(`${where}: the command is empty`);
  return words;
}
