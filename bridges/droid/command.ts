import type { AgentPrompt, Command, EditFlags } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { barePrompt, CommandLine, type Grammar, option } from '../kit/command-line.js';

export const MODEL = ['--model', '-m'];
/** These go on with an earlier session. */
export const EARLIER = ['--session-id', '-s', '--fork'];
export const RPC = 'stream-jsonrpc';
const FORMAT = ['--output-format', '-o'];
const EFFORT = ['--reasoning-effort', '-r'];
const GRAMMAR: Grammar = {
  programs: ['droid'],
  subcommands: 1,
  none: '--skip-permissions-unsafe --disable-builtin-skills --use-spec --mission --list-tools',
  one: `-o --output-format --input-format -f --file --auto -s --session-id --fork -m --model -r --reasoning-effort
    --cwd --settings`,
  optional: '-w --worktree',
};

export function readCommand(command: Command): CommandLine {
  return new CommandLine(command, GRAMMAR);
}

/** A pipe, and a wrapper script that shows no format, are taken to give the stream. `debug` is its older name. */
export function outputFormat(line: CommandLine): string {
  const format = line.value(...FORMAT) ?? (line.isWrapper ? 'stream-json' : 'text');
  return format === 'debug' ? 'stream-json' : format;
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  const own = readCommand(['droid', 'exec', ...(args[0] === 'exec' ? args.slice(1) : args)]).rewrite({
    drop: [...FORMAT, ...(rung ? MODEL : []), ...(rung?.effort ? EFFORT : [])],
    add: ['--output-format', 'stream-json', ...option('--model', rung?.model), ...option('-r', rung?.effort)],
  });
  return [...own, ...option('--session-id', conversation), ...barePrompt(prompt)];
}

/** Without a level of autonomy its tools for editing are denied, but a shell command may still run. */
export function flagsToEdit(command: Command): EditFlags {
  const line = readCommand(command);
  const mayEdit = line.isWrapper || line.has('--auto', '--skip-permissions-unsafe', '--mission');
  return mayEdit ? undefined : { perhaps: ['--auto', 'low'] };
}

/** A session that a client drove goes on as a plain command. */
export function resumeCommand(line: CommandLine, conversation: string, prompt: string): Command {
  if (line.isWrapper || line.has('--input-format')) return taskCommand({ prompt, conversation, args: [] });
  const drop = [...EARLIER, '-f', '--file'];
  return line.rewrite({ drop, add: ['--session-id', conversation], prompt: barePrompt(prompt) });
}
