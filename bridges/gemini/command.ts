import { isatty } from 'node:tty';
import type { AgentPrompt, Command } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { CommandLine, type Grammar, option } from '../kit/command-line.js';

export const MODEL = ['-m', '--model'];
export const FORMAT = ['-o', '--output-format'];
const PROMPT = ['-p', '--prompt'];
const SESSION = ['-r', '--resume', '--session-id', '--session-file'];
const GRAMMAR: Grammar = {
  programs: ['gemini', 'gemini-cli'],
  optional: [...MODEL, ...FORMAT, ...PROMPT, ...SESSION, '-w --worktree --approval-mode'].join(' '),
  many: '-e --extensions --policy --admin-policy --allowed-mcp-server-names --allowed-tools --include-directories',
};
const SUBCOMMANDS = new Set(['mcp', 'extensions', 'extension', 'skills', 'skill', 'hooks', 'hook', 'gemma', 'models']);
const NO_TASK = [
  ...['-h', '--help', '-v', '--version', '-i', '--prompt-interactive', '--acp', '--experimental-acp'],
  ...['-l', '--list-extensions', '--list-models', '--list-sessions', '--delete-session'],
];

export function readCommand(command: Command): CommandLine {
  return new CommandLine(command, GRAMMAR);
}

/** With its output piped, Gemini CLI is headless even without `-p`. */
export function runsHeadlessTask(line: CommandLine): boolean {
  return !SUBCOMMANDS.has(line.command[line.program.length] ?? '') && !line.has(...NO_TASK);
}

/** Whether it would open its own terminal interface. */
export function isInteractive(line: CommandLine): boolean {
  return !line.isWrapper && !line.has(...PROMPT, ...FORMAT) && isatty(0) && isatty(1);
}

/** `auto` leaves the choice to Gemini CLI, so it is no model. */
export function concreteModel(name: string | undefined): string | undefined {
  return name === undefined || /^(auto(-|$)|$)/.test(name) ? undefined : name;
}

export function pinnedModel(line: CommandLine): string | undefined {
  return concreteModel(line.value(...MODEL));
}

export function taskCommand({ prompt, model, conversation, args }: AgentPrompt): Command {
  const streaming = readCommand(['gemini', ...args]).rewrite({ drop: FORMAT, add: ['--output-format', 'stream-json'] });
  return withPrompt(onRung(streaming, model), prompt, conversation);
}

export function resumeCommand(command: Command, conversation: string, prompt: string): Command {
  return withPrompt(readCommand(command).isWrapper ? ['gemini'] : command, prompt, conversation);
}

export function onRung(command: Command, rung: string | undefined): Command {
  return rung ? readCommand(command).rewrite({ drop: MODEL, add: ['--model', parseRung(rung).model] }) : command;
}

/** The command with this prompt in place of its own, be that an option or bare words. */
export function withPrompt(command: Command, prompt: string, conversation?: string): Command {
  return readCommand(command).rewrite({
    drop: [...PROMPT, ...(conversation === undefined ? [] : SESSION)],
    add: option('--resume', conversation),
    // Only the joined form keeps a prompt that starts with a dash from being read as an option.
    prompt: prompt.startsWith('-') ? [`--prompt=${prompt}`] : ['-p', prompt],
  });
}
