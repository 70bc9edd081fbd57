import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { CommandLine, type Grammar, option } from '../kit/command-line.js';

export const PROMPT = ['-p', '--prompt'];
export const CHOOSES_SESSION = ['-r', '--resume', '--continue', '--session-id', '--connect'];
const EFFORT = ['--reasoning-effort', '--effort'];
/** Copilot refuses these on a session that exists. */
const STARTS_SESSION = ['-n', '--name', '--trust-folder'];
const GRAMMAR: Grammar = {
  programs: ['copilot'],
  one: `-p --prompt -i --interactive --model --reasoning-effort --effort --output-format -n --name --session-id -C
    --config-dir --attachment`,
  optional: '-r --resume --connect',
};

export function readCommand(command: Command): CommandLine {
  return new CommandLine(command, GRAMMAR);
}

/** Whether Copilot works on one prompt and exits. With JSON output, that prompt may come on stdin. */
export function isHeadless(line: CommandLine): boolean {
  return line.has(...PROMPT) || line.value('--output-format') === 'json';
}

/** The change to a command that puts it on a rung. */
export function onRung(rung: string | undefined): { drop: string[]; add: Command } {
  if (rung === undefined) return { drop: [], add: [] };
  const { model, effort } = parseRung(rung);
  return {
    drop: ['--model', ...(effort ? EFFORT : [])],
    add: ['--model', model, ...option('--reasoning-effort', effort)],
  };
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const { drop, add } = onRung(model);
  const command = readCommand(['copilot', ...args]).rewrite({
    drop: ['--output-format', ...drop],
    add: ['--output-format', 'json', ...add],
  });
  return conversation === undefined
    ? [...command, ...asPrompt(prompt)]
    : resumeCommand(readCommand(command), conversation, prompt);
}

export function resumeCommand(line: CommandLine, conversation: string, prompt: string): Command {
  if (line.isWrapper) return taskCommand({ prompt, conversation, args: [] });
  const drop = [...PROMPT, ...CHOOSES_SESSION, ...STARTS_SESSION, '--attachment'];
  return line.rewrite({ drop, add: ['--resume', conversation, ...asPrompt(prompt)] });
}

/** A value that starts with a dash would be read as an option. */
function asPrompt(prompt: string): Command {
  return prompt.startsWith('-') ? [`--prompt=${prompt}`] : ['-p', prompt];
}
