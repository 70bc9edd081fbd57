import { isatty } from 'node:tty';
import type { Command, Task } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, hasOption, optionValue } from '../kit/command-line.js';

export const MODEL = ['-m', '--model'];
export const FORMAT = ['-o', '--output-format'];
const PROMPT = ['-p', '--prompt'];
const SESSION = ['-r', '--resume', '--session-id', '--session-file'];
const WORKTREE = ['-w', '--worktree'];
const WITH_ONE_VALUE = [...MODEL, ...FORMAT, ...PROMPT, ...SESSION, ...WORKTREE, '--approval-mode'];
const WITH_VALUES = [
  '-e',
  '--extensions',
  '--policy',
  '--admin-policy',
  '--allowed-mcp-server-names',
  '--allowed-tools',
  '--include-directories',
];
const SUBCOMMANDS = new Set(['mcp', 'extensions', 'extension', 'skills', 'skill', 'hooks', 'hook', 'gemma', 'models']);
const NO_TASK = [
  ...['-h', '--help', '-v', '--version', '-i', '--prompt-interactive', '--acp', '--experimental-acp'],
  ...['-l', '--list-extensions', '--list-models', '--list-sessions', '--delete-session'],
];

export function geminiArguments(command: Command | undefined): Command | undefined {
  return command && argumentsOf(command, ['gemini', 'gemini-cli']);
}

/** A wrapper script may do anything with its arguments, so they are read but never changed. */
export function isWrapper(command: Command): boolean {
  return geminiArguments(command) === undefined;
}

export function argumentsIn(command: Command | undefined): Command {
  return geminiArguments(command) ?? command?.slice(1) ?? [];
}

/** With its output piped, Gemini CLI is headless even without `-p`. */
export function runsHeadlessTask(args: Command): boolean {
  return !SUBCOMMANDS.has(args[0] ?? '') && !hasOption(args, NO_TASK);
}

/** Whether it would open its own terminal interface. */
export function isInteractive(command: Command): boolean {
  return !isWrapper(command) && !hasOption(argumentsIn(command), [...PROMPT, ...FORMAT]) && isatty(0) && isatty(1);
}

/** `auto` leaves the choice to Gemini CLI, so it is no model. */
export function concreteModel(name: string | undefined): string | undefined {
  return name === undefined || /^(auto(-|$)|$)/.test(name) ? undefined : name;
}

export function pinnedModel(args: Command): string | undefined {
  return concreteModel(optionValue(args, MODEL));
}

export function taskCommand({ prompt, model, conversation, args }: Task): Command {
  const streaming = withOption(['gemini', ...args], FORMAT, 'stream-json');
  const onModel = model === undefined ? streaming : withOption(streaming, MODEL, parseRung(model).model);
  return conversation === undefined ? withPrompt(onModel, prompt) : resumeCommand(onModel, conversation, prompt);
}

export function resumeCommand(command: Command, conversation: string, prompt: string): Command {
  const own = isWrapper(command) ? ['gemini'] : withoutOptions(command, SESSION);
  return withPrompt(withOption(own, ['--resume'], conversation), prompt);
}

/** The command with this prompt in place of its own, be that an option or bare words. */
export function withPrompt(command: Command, prompt: string): Command {
  const kept = rewrite(command, (group) => group[0] !== '--' && isOption(group[0]) && !hasOption(group, PROMPT));
  // Only the joined form keeps a prompt that starts with a dash from being read as an option.
  return [...kept, ...(isOption(prompt) ? [`--prompt=${prompt}`] : ['-p', prompt])];
}

/** The command with this option once, under the last of its names. */
export function withOption(command: Command, names: readonly string[], value: string): Command {
  return withAdded(withoutOptions(command, names), [names.at(-1) ?? '', value]);
}

export function withAdded(command: Command, words: Command): Command {
  const args = argumentsIn(command);
  const end = command.length - args.length + (args.includes('--') ? args.indexOf('--') : args.length);
  return [...command.slice(0, end), ...words, ...command.slice(end)];
}

export function withoutOptions(command: Command, names: readonly string[]): Command {
  return rewrite(command, (group) => !hasOption(group, names));
}

function rewrite(command: Command, keep: (group: Command) => boolean): Command {
  const args = argumentsIn(command);
  return [...command.slice(0, command.length - args.length), ...grouped(args).filter(keep).flat()];
}

/** Each option with its values, and each bare word alone. */
function grouped(args: Command): string[][] {
  const groups: string[][] = [];
  for (const word of args) {
    const group = groups.at(-1) ?? [];
    const [name = ''] = group;
    const takesValue = WITH_VALUES.includes(name) || (WITH_ONE_VALUE.includes(name) && group.length === 1);
    if (name === '--' || (takesValue && !isOption(word))) group.push(word);
    else groups.push([word]);
  }
  return groups;
}

function isOption(word: string | undefined): boolean {
  return word?.startsWith('-') === true;
}
