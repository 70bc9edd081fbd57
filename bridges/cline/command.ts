import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { barePrompt, CommandLine, type Grammar, option } from '../kit/command-line.js';

export const MODEL = ['--model', '-m'];
export const PROVIDER = ['--provider', '-P'];
const GRAMMAR: Grammar = {
  programs: ['cline'],
  one: `-m --model -P --provider -k --key -s --system -c --cwd -t --timeout --auto-approve --compaction --id --retries
    --config --data-dir --hooks-dir`,
  optional: '--thinking',
};

export function readCommand(command: Command): CommandLine {
  return new CommandLine(command, GRAMMAR);
}

/** A pipe, and a wrapper script, are taken to give the stream. */
export function printsJson(line: CommandLine): boolean {
  return line.isWrapper || line.has('--json');
}

export function taskCommand({ prompt, model, args }: AgentPrompt): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  const drop = ['--json', ...(rung ? MODEL : []), ...(rung?.effort ? ['--thinking'] : [])];
  const add = ['--json', ...option('--model', rung?.model), ...option('--thinking', rung?.effort)];
  // Cline takes a prompt of one word for a mistyped command.
  const words = /\s/.test(prompt) ? prompt : `${prompt} `;
  return [...readCommand(['cline', ...args]).rewrite({ drop, add }), ...barePrompt(words)];
}
