import { namedAgent, splitCommand } from '../../runs/named-agent.js';
import { SetupError } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { contextFrom, textFlag } from '../flags.js';
import { PROXY_OPTIONS } from '../proxy/options.js';
import { proxyCommand, runUntouched } from '../proxy/spawned.js';

export default defineCommand({
  usage: ['NAME [OPTIONS] [-- MORE ARGUMENTS]', '--command "COMMAND" [OPTIONS]'],
  words: { min: 0, max: 1 },
  options: (parser) => parser.options({ command: textFlag('The command, with shell-style quoting'), ...PROXY_OPTIONS }),
  async run(flags, { words: [name], afterDashes }) {
    if ((name === undefined) === (flags.command === undefined))
      throw new SetupError("give either an agent's name or --command");
    const context = await contextFrom(flags, { stored: true });
    const agent =
      name === undefined ? { command: splitCommand(flags.command ?? '', '--command') } : namedAgent(context, name);
    if (agent === undefined) {
      const known = Object.keys(context.settings.agents).join(', ') || 'none';
      throw new SetupError(`there is no agent "${name}" under agents: in aac.yaml (it has ${known})`);
    }
    const command = [...agent.command, ...afterDashes];
    if (process.env.AAC_DISABLE === '1') return runUntouched(command);
    return proxyCommand(context, command, { ...flags, bridge: flags.bridge ?? agent.bridge });
  },
});
