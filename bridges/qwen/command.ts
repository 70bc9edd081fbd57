import type { Command, Task } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, optionValue, withoutOption } from '../kit/command-line.js';

export const MODEL = ['--model', '-m'];
const FORMAT = ['--output-format', '-o'];

export function qwenArguments(command: Command): Command | undefined {
  return argumentsOf(command, ['qwen', 'qwen-code']);
}

/** A pipe, and a wrapper script that shows no format, are taken to give the stream. */
export function outputFormat(command: Command | undefined): string {
  const args = command && qwenArguments(command);
  return optionValue(args ?? command ?? [], FORMAT) ?? (args ? 'text' : 'stream-json');
}

export function taskCommand({ prompt, model, conversation, args }: Task): Command {
  return [
    'qwen',
    ...withoutOption(args, model === undefined ? FORMAT : [...FORMAT, ...MODEL]),
    ...['--output-format', 'stream-json'],
    ...(model === undefined ? [] : ['--model', parseRung(model).model]),
    ...(conversation === undefined ? [] : ['--resume', conversation]),
    // Only the joined form keeps a prompt that starts with a dash from being read as an option.
    `--prompt=${prompt}`,
  ];
}
