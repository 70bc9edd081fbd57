import type { Command, Task } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, hasOption, optionValue } from '../kit/command-line.js';

/** A Codex command line, taken apart. */
export interface Invocation {
  /** The program, with any launcher before it. */
  program: Command;
  args: Command;
  /** `other` is the terminal interface, and every subcommand that is not an agent on stdio. */
  mode: 'exec' | 'app-server' | 'other';
  /** Each option with its values, in order. */
  options: readonly Option[];
  /** The words that are not options: subcommands, a thread and a prompt. */
  words: readonly string[];
  json: boolean;
  prompt?: string;
}

interface Option {
  name: string;
  value?: string;
  text: Command;
  /** Whether it stands before the subcommand. */
  global: boolean;
}

const TAKES_VALUE = new Set(
  `-c --config --enable --disable -m --model -p --profile -s --sandbox -C --cd -a --ask-for-approval -i --image
   -o --output-last-message --output-schema --color --add-dir --local-provider --env --remote --remote-auth-token-env
   --thread-source --cyber-access-program --listen --code-mode-host --startup-client-info --cloud-skills-snapshot
   --base --commit --title`.split(/\s+/),
);
const IMAGES = ['-i', '--image'];
/** Options that choose a thread or belong to its first prompt. */
const FIRST_TURN_ONLY = [...IMAGES, '--last', '--all', '--worktree', '--uncommitted', '--base', '--commit', '--title'];
const INFORMATION = ['-h', '--help', '-V', '--version'];

export function parseInvocation(command: Command): Invocation {
  const args = argumentsOf(command, ['codex']) ?? command.slice(1);
  const { options, words } = splitArguments(args);
  const mode = modeOf(args, words);
  return {
    program: command.slice(0, command.length - args.length),
    args,
    mode,
    options,
    words,
    json: hasOption(args, ['--json', '--experimental-json']),
    prompt: mode === 'exec' ? promptOf(args, words) : undefined,
  };
}

export function valuesOf({ options }: Invocation, ...names: string[]): string[] {
  return options.flatMap(({ name, value }) => (names.includes(name) && value !== undefined ? [value] : []));
}

/** The command with more options, placed last so that they win. */
export function withOptions({ program, args }: Invocation, added: Command): Command {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...program, ...args.slice(0, end), ...added, ...args.slice(end)];
}

/** `exec resume` rejects options such as `--sandbox`, so the user's options all go before `resume`. */
export function resumeCommand(invocation: Invocation, thread: string, prompt: string, added: Command = []): Command {
  const kept = invocation.mode === 'exec' ? invocation.options.filter((o) => !FIRST_TURN_ONLY.includes(o.name)) : [];
  const text = (global: boolean): string[] => kept.filter((o) => o.global === global).flatMap((o) => o.text);
  const target = ['resume', thread, ...asPrompt(prompt)];
  return [...invocation.program, ...text(true), 'exec', ...text(false), ...added, ...target];
}

export function rungOptions(rung: string | undefined): Command {
  if (rung === undefined) return [];
  const { model, effort } = parseRung(rung);
  return ['-m', model, ...(effort ? ['-c', `model_reasoning_effort="${effort}"`] : [])];
}

export function taskCommand({ prompt, model, conversation, args }: Task): Command {
  const format = hasOption(args, ['--json']) ? [] : ['--json'];
  const target = conversation === undefined ? [] : ['resume', conversation];
  return ['codex', 'exec', ...args, ...format, ...rungOptions(model), ...target, '--', prompt];
}

function asPrompt(prompt: string): Command {
  return prompt.startsWith('-') ? ['--', prompt] : [prompt];
}

function modeOf(args: Command, words: readonly string[]): Invocation['mode'] {
  if (hasOption(args, INFORMATION) || args[args.indexOf(words[0] ?? '') - 1] === '--') return 'other';
  if (words[0] === 'exec' || words[0] === 'e') return words[1] === 'help' ? 'other' : 'exec';
  const onStdio = (optionValue(args, ['--listen']) ?? 'stdio://') === 'stdio://';
  const serves = words.length === 1 || words[1] === 'proxy';
  return words[0] === 'app-server' && serves && onStdio ? 'app-server' : 'other';
}

function promptOf(args: Command, words: readonly string[]): string | undefined {
  const namesThread = (words[1] === 'resume' || words[1] === 'fork') && !hasOption(args, ['--last']);
  const prompt = words[['resume', 'fork', 'review'].includes(words[1] ?? '') ? (namesThread ? 3 : 2) : 1];
  return prompt === '-' ? undefined : prompt;
}

function splitArguments(args: Command): { options: Option[]; words: string[] } {
  const options: Option[] = [];
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (word === '--') return { options, words: [...words, ...args.slice(index + 1)] };
    const [, name, attached] = /^(--[^=]+|-[^-])(?:=?(.+))?$/s.exec(word) ?? [];
    if (name === undefined) {
      words.push(word);
      continue;
    }
    const start = index;
    const value = attached ?? (TAKES_VALUE.has(name) ? args[++index] : undefined);
    const takesMore = IMAGES.includes(name) && attached === undefined && words.length < 2;
    while (takesMore && args[index + 1]?.startsWith('-') === false) index++;
    options.push({ name, value, text: args.slice(start, index + 1), global: words.length === 0 });
  }
  return { options, words };
}
