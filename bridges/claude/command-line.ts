import type { Command, Task } from '../../protocol/bridge.js';
import { parseRung } from '../../protocol/rungs.js';
import { argumentsOf, optionValue } from '../kit/command-line.js';
import { type Argument, groupArguments } from './options.js';

const PROGRAMS = ['claude', 'claude-code'];
const HEADLESS = ['-p', '--print', '--output-format', '--input-format'];
/** These choose the conversation. */
const CONVERSATION_OPTIONS = [
  ...['-c', '--continue', '-r', '--resume', '--resume-session-at'],
  ...['--session-id', '--fork-session', '--from-pr', '--teleport'],
];

/** A command line that starts Claude Code. */
export class Invocation {
  private constructor(
    private readonly program: Command,
    private readonly args: readonly Argument[],
  ) {}

  /** A program of another name is taken for a wrapper when it has the options of a headless run. */
  static of(command: Command | undefined): Invocation | undefined {
    if (!command) return undefined;
    const own = argumentsOf(command, PROGRAMS);
    const start = own ? command.length - own.length : command.findIndex((word) => word.startsWith('-'));
    if (start < 1) return undefined;
    const invocation = new Invocation(command.slice(0, start), groupArguments(command.slice(start)));
    return own || invocation.headless ? invocation : undefined;
  }

  get headless(): boolean {
    return this.has(...HEADLESS);
  }

  get outputFormat(): string {
    return this.value('--output-format') ?? 'text';
  }

  /** The user's stdin carries prompts and control traffic as JSON lines. */
  get duplex(): boolean {
    return this.value('--input-format') === 'stream-json';
  }

  get prompt(): string | undefined {
    return this.duplex ? undefined : this.firstWord?.words[0];
  }

  /** The unknown option that may own the word which looks like the prompt. */
  get doubtfulOption(): string | undefined {
    const word = this.firstWord;
    return word?.doubtful && !this.duplex ? this.args[this.args.indexOf(word) - 1]?.option : undefined;
  }

  has(...options: string[]): boolean {
    return this.args.some(({ option }) => option !== undefined && options.includes(option));
  }

  value(name: string): string | undefined {
    return optionValue(this.args.findLast(({ option }) => option === name)?.words ?? [], [name]);
  }

  /** The command without its prompt and without the `removed` options. */
  rewrite(removed: readonly string[], added: Command): Command {
    const prompt = this.firstWord?.doubtful ? undefined : this.firstWord;
    const kept = this.args.filter((arg) => arg !== prompt && !removed.includes(arg.option ?? ''));
    return [...this.program, ...kept.flatMap(({ words }) => words), ...added];
  }

  resume(conversation: string, prompt: string): Command | undefined {
    if (this.has('--no-session-persistence')) return undefined;
    const takesPrompt = this.headless && !this.duplex;
    return this.rewrite(CONVERSATION_OPTIONS, ['--resume', conversation, ...(takesPrompt ? asPrompt(prompt) : [])]);
  }

  private get firstWord(): Argument | undefined {
    return this.args.find(({ option }) => option === undefined);
  }
}

export function isClaudeCommand(command: Command): boolean {
  return argumentsOf(command, PROGRAMS) !== undefined;
}

export function taskCommand({ prompt, model, conversation, args }: Task): Command {
  const rung = model === undefined ? undefined : parseRung(model);
  return [
    ...['claude', '-p', '--output-format', 'stream-json', '--verbose'],
    ...args,
    ...(rung ? ['--model', rung.model] : []),
    ...(rung?.effort ? ['--effort', rung.effort] : []),
    ...(conversation === undefined ? [] : ['--resume', conversation]),
    ...['--', prompt],
  ];
}

function asPrompt(prompt: string): Command {
  return prompt.startsWith('-') ? ['--', prompt] : [prompt];
}
