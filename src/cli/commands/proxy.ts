import { SetupError } from '../../system/setup-error.js';
import { defineCommand } from '../command.js';
import { contextFrom, textFlag } from '../flags.js';
import { PROXY_OPTIONS } from '../proxy/options.js';
import { proxyCommand, runUntouched } from '../proxy/spawned.js';

export default defineCommand({
  usage: ['[OPTIONS] -- COMMAND...', '[OPTIONS] < STREAM', '[OPTIONS] --listen PATH'],
  wrapsProgram: true,
  options: (parser) =>
    parser
      .options({ ...PROXY_OPTIONS, listen: textFlag('Take streams from a unix socket, a FIFO or a named pipe') })
      .example('aac proxy --max-time 10m -- codex exec --json "Fix the build"', '')
      .example('aac proxy --steer --models haiku,opus --max-cost 2 -- claude -p "Fix the build"', ''),
  async run(flags, { afterDashes: command }) {
    const { listen } = flags;
    if (command.length > 0 && listen !== undefined) throw new SetupError('give a command or --listen, not both');
    if (command.length === 0 && flags.tuned)
      throw new SetupError('--tuned needs a command after `--` to pass the settings to');
    if (command.length === 0 && listen === undefined && process.stdin.isTTY) {
      throw new SetupError('give the agent after `--`, as in: aac proxy -- codex exec --json "Fix the build"');
    }
    if (process.env.AAC_DISABLE === '1' && listen === undefined) {
      if (command.length > 0) return runUntouched(command);
      return void (await new Promise((resolve) => process.stdin.once('end', resolve).pipe(process.stdout)));
    }
    const context = await contextFrom(flags, { stored: true });
    if (command.length > 0) return proxyCommand(context, command, flags);
    const { proxyListening, proxyPipe } = await import('../proxy/received.js');
    return listen === undefined ? proxyPipe(context, process.stdin, flags) : proxyListening(context, listen, flags);
  },
});
