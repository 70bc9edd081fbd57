import type { Command, Task } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, hasOption, optionValue } from '../kit/command-line.js';

const PROGRAMS = ['opencode', 'opencode-ai'];
const MODEL = ['-m', '--model'];
const RESUME = ['-s', '--session', '-c', '--continue'];
const FILE = ['-f', '--file'];
const PASSWORD = ['-p', '--password'];
/** These belong to the first prompt of a conversation, and are not repeated when it goes on. */
const FIRST_PROMPT_ONLY = [...RESUME, ...FILE, '--fork', '--title', '--command'];
const TAKES_VALUE = new Set([
  ...MODEL,
  ...FILE,
  ...PASSWORD,
  ...['-s', '--session', '-u', '--username', '--agent', '--attach', '--command', '--dir', '--format'],
  ...['--log-level', '--port', '--title', '--variant'],
]);
const TITLE_LENGTH = 50;

/** What a command line of `opencode run` says. */
export interface RunCommand {
  /** The words up to and with `run`. */
  program: Command;
  /** Each option with its values. */
  options: Command[];
  prompt: string;
  /** The rung that the user chose. */
  pinned?: string;
  agent?: string;
  folder?: string;
  json: boolean;
  resumes: boolean;
  titled: boolean;
}

/** The arguments after `opencode run`, or `undefined` for any other command. */
export function runArguments(command: Command): Command | undefined {
  const args = argumentsOf(command, PROGRAMS);
  if (!args) return undefined;
  const index = args.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.has(args[at - 1] ?? ''));
  return args[index] === 'run' ? args.slice(index + 1) : undefined;
}

export function parseRunCommand(command: Command | undefined): RunCommand | undefined {
  const args = command && runArguments(command);
  if (!command || !args) return undefined;
  const { options, words } = splitArguments(args);
  const [model, variant] = [optionValue(args, MODEL), optionValue(args, ['--variant'])];
  return {
    program: command.slice(0, command.length - args.length),
    options,
    prompt: words.join(' '),
    pinned: model && rungOf(model, variant),
    agent: optionValue(args, ['--agent']),
    folder: optionValue(args, ['--dir']),
    json: optionValue(args, ['--format']) === 'json',
    resumes: hasOption(args, RESUME),
    titled: hasOption(args, ['--title']),
  };
}

/** OpenCode calls an effort a variant. A variant with a name of the user's own is no part of a rung. */
export function rungOf(model: string, variant: string | undefined): string {
  const rung = `${model}@${variant}`;
  return variant && parseRung(rung).effort ? rung : model;
}

export function taskCommand({ prompt, model, conversation, args }: Task): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  // With a title given, OpenCode makes no request for one, which it would not report.
  const needsTitle = conversation === undefined && !hasOption(args, ['--title']);
  return [
    ...['opencode', 'run'],
    ...(hasOption(args, ['--format']) ? [] : ['--format', 'json']),
    ...(needsTitle ? [`--title=${prompt.trim().replace(/\s+/g, ' ').slice(0, TITLE_LENGTH)}`] : []),
    ...(conversation === undefined ? [] : ['--session', conversation]),
    ...(rung ? ['--model', rung.model] : []),
    ...(rung?.effort ? ['--variant', rung.effort] : []),
    ...args,
    ...['--', prompt],
  ];
}

export function resumeCommand(run: RunCommand | undefined, conversation: string, prompt: string): Command {
  // The command is shown and stored, so it must not hold a server's password.
  const kept = (run?.options ?? [['--format', 'json']]).filter(
    (option) => !hasOption(option.slice(0, 1), [...FIRST_PROMPT_ONLY, ...PASSWORD]),
  );
  return [...(run?.program ?? ['opencode', 'run']), ...kept.flat(), '--session', conversation, '--', prompt];
}

function splitArguments(args: Command): { options: string[][]; words: string[] } {
  const options: string[][] = [];
  const words: string[] = [];
  let open: string[] | undefined;
  for (const [index, word] of args.entries()) {
    if (word === '--') return { options, words: [...words, ...args.slice(index + 1)] };
    if (/^--?[a-z]/i.test(word)) {
      const option = [word];
      options.push(option);
      open = TAKES_VALUE.has(word) ? option : undefined;
    } else if (open) {
      open.push(word);
      if (!FILE.includes(open[0] ?? '')) open = undefined;
    } else words.push(word);
  }
  return { options, words };
}
