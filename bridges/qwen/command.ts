import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { CommandLine, type Grammar, option } from '../kit/command-line.js';

export const MODEL = ['--model', '-m'];
const FORMAT = ['--output-format', '-o'];
/** These choose the conversation, or hold its first prompt. */
const FIRST_TURN_ONLY = ['-p', '--prompt', '-r', '--resume', '-c', '--continue', '--session-id', '--fork-session'];
const GRAMMAR: Grammar = {
  programs: ['qwen', 'qwen-code'],
  none: `-y --yolo -d --debug -s --sandbox -c --continue --fork-session --bare --safe-mode --include-partial-messages
    --chat-recording --no-chat-recording --openai-logging --screen-reader --telemetry --insecure --experimental-lsp`,
  optional: '-m --model -o --output-format -p --prompt -r --resume --session-id --input-format --approval-mode',
};

export function readCommand(command: Command): CommandLine {
  return new CommandLine(command, GRAMMAR);
}

/** A pipe, and a wrapper script that shows no format, are taken to give the stream. */
export function outputFormat(line: CommandLine): string {
  return line.value(...FORMAT) ?? (line.isWrapper ? 'stream-json' : 'text');
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const add = ['--output-format', 'stream-json', ...option('--model', model && parseRung(model).model)];
  const own = readCommand(['qwen', ...args]).rewrite({ drop: model ? [...FORMAT, ...MODEL] : FORMAT, add });
  // Only the joined form keeps a prompt that starts with a dash from being read as an option.
  return [...own, ...option('--resume', conversation), `--prompt=${prompt}`];
}

/** Without its chat recording, Qwen Code has nothing to resume. */
export function resumeCommand(line: CommandLine, conversation: string, prompt: string): Command | undefined {
  if (line.isWrapper) return taskCommand({ prompt, conversation, args: [] });
  if (line.has('--no-chat-recording')) return undefined;
  const words = line.value('--input-format') === 'stream-json' ? [] : [`--prompt=${prompt}`];
  return line.rewrite({ drop: FIRST_TURN_ONLY, add: ['--resume', conversation], prompt: words });
}
