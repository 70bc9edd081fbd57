import type { AgentPrompt, Command } from '../../../protocol/bridge.js';
import { parseRung } from '../../../protocol/rungs.js';
import { CommandLine, type Grammar, option } from '../command-line.js';
import type { Fork } from './fork.js';

const GRAMMAR: Omit<Grammar, 'programs'> = {
  subcommands: 1,
  optional: `-m --model -p --password -s --session -u --username --agent --attach --command --dir --format --log-level
    --port --title --variant`,
  many: '-f --file',
};
export const RESUME = ['-s', '--session', '-c', '--continue'];
/** These belong to the first prompt of a conversation. Nor is a password repeated: the command is shown and stored. */
const NOT_REPEATED = [...RESUME, '-f', '--file', '--fork', '--cloud-fork', '--title', '--command', '-p', '--password'];
const TITLE_LENGTH = 50;

/** `undefined` for any command but `opencode run`. */
export function parseRunCommand(fork: Fork, command: Command | undefined): CommandLine | undefined {
  const line = command && readCommand(fork, command);
  return line?.words[0] === 'run' && !line.isWrapper ? line : undefined;
}

/** The rung that the user chose. OpenCode calls an effort a variant, and one of the user's own is no part of a rung. */
export function pinnedRung(run: CommandLine | undefined): string | undefined {
  const model = run?.value('-m', '--model');
  const rung = `${model}@${run?.value('--variant')}`;
  return model && parseRung(rung).effort ? rung : model;
}

export function taskCommand(fork: Fork, { prompt, model, conversation, args }: AgentPrompt): Command {
  const given = readCommand(fork, [fork.name, ...args]);
  const rung = model === undefined ? undefined : parseRung(model);
  // With a title given, OpenCode makes no request for one, which it would not report.
  const needsTitle = conversation === undefined && !given.has('--title');
  return [
    ...[fork.name, 'run'],
    ...(given.has('--format') ? [] : ['--format', 'json']),
    ...(needsTitle ? [`--title=${prompt.trim().replace(/\s+/g, ' ').slice(0, TITLE_LENGTH)}`] : []),
    ...option('--session', conversation),
    ...option('--model', rung?.model),
    ...option('--variant', rung?.effort),
    ...args,
    ...['--', prompt],
  ];
}

export function resumeCommand(fork: Fork, run: CommandLine | undefined, conversation: string, prompt: string): Command {
  const own = run ?? readCommand(fork, [fork.name, 'run', '--format', 'json']);
  return own.rewrite({ drop: NOT_REPEATED, add: ['--session', conversation], prompt: ['--', prompt] });
}

function readCommand({ programs }: Fork, command: Command): CommandLine {
  return new CommandLine(command, { ...GRAMMAR, programs });
}
