import type { Command } from '../../protocol/bridge.js';

const LAUNCHERS = new Set(['env', 'npx', 'bunx', 'pnpx', 'node', 'bun', 'nice', 'nohup', 'time', 'timeout']);
const OPTION = /^--?[a-z]/i;

/** How a harness's parser reads its words. The options are listed, with spaces between, by the values that they take. */
export interface Grammar {
  programs: readonly string[];
  /** How many bare words come before the prompt, as in `exec`. */
  subcommands?: number;
  /** With this list, an option that is in no list may take a value. Without it, such an option takes none. */
  none?: string;
  one?: string;
  /** One, unless another option follows. */
  optional?: string;
  /** All up to the next option. */
  many?: string;
}

/** An option with its values, or a word that stands alone. */
interface Argument {
  option?: string;
  value?: string;
  words: Command;
  /** The unknown option before this word, whose value it may be. */
  follows?: string;
}

export interface Rewrite {
  drop?: readonly string[];
  /** These go after the user's options, so that they win. */
  add?: Command;
  /** The words that take the place of the prompt, when that is bare words. */
  prompt?: Command;
}

/** A command, grouped as the harness's own parser does, which is the only way to tell a prompt from a value. */
export class CommandLine {
  /** The program, with any launcher before it. */
  readonly program: Command;
  /** A program of another name, such as a script that starts the harness. It may do anything with its arguments. */
  readonly isWrapper: boolean;
  /** The words that are no option's: subcommands, and the prompt. */
  readonly words: readonly string[];
  /** The words after `--`. */
  readonly literal: Command | undefined;
  protected readonly grouped: readonly Argument[];

  constructor(
    readonly command: Command,
    private readonly grammar: Grammar,
    /** Where a wrapper's arguments for the harness begin. */
    start = 1,
  ) {
    const own = argumentsOf(command, grammar.programs);
    const args = own ?? command.slice(start);
    const options = beforeDashes(args);
    this.isWrapper = own === undefined;
    this.program = command.slice(0, command.length - args.length);
    this.literal = options.length < args.length ? args.slice(options.length + 1) : undefined;
    this.grouped = group(options, grammar);
    this.words = [...this.grouped.flatMap(({ option, words }) => (option ? [] : words)), ...(this.literal ?? [])];
  }

  has(...names: string[]): boolean {
    return this.grouped.some(({ option = '' }) => names.includes(option));
  }

  values(...names: string[]): string[] {
    return this.grouped.flatMap(({ option = '', value }) => (names.includes(option) ? (value ?? []) : []));
  }

  /** The last one, which is the one that counts. */
  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** These options as they were written. */
  pick(...names: string[]): Command {
    return this.grouped.flatMap(({ option = '', words }) => (names.includes(option) ? words : []));
  }

  rewrite({ drop = [], add = [], prompt }: Rewrite): Command {
    const bare = this.grouped.filter(({ option, follows }) => !option && !follows);
    const replaced = prompt ? bare.slice(this.grammar.subcommands ?? 0) : [];
    const kept = this.grouped.filter((each) => !drop.includes(each.option ?? '') && !replaced.includes(each));
    const last = prompt ?? (this.literal ? ['--', ...this.literal] : []);
    return [...this.program, ...kept.flatMap(({ words }) => words), ...add, ...last];
  }
}

/** The arguments after the program with one of these names, which may follow a launcher such as `npx` or `env`. */
export function argumentsOf(command: Command, names: readonly string[]): Command | undefined {
  const index = command.findIndex((word) => names.includes(programName(word)));
  const isTheProgram = index === 0 || (index > 0 && LAUNCHERS.has(programName(command[0] ?? '')));
  return isTheProgram ? command.slice(index + 1) : undefined;
}

/** An option with its value, or nothing when there is no value. */
export function option(name: string, value: string | undefined): Command {
  return value === undefined ? [] : [name, value];
}

/** A prompt as a bare word. One that starts with a dash would be read as an option. */
export function barePrompt(prompt: string): Command {
  return prompt.startsWith('-') ? ['--', prompt] : [prompt];
}

function beforeDashes(args: Command): Command {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

function group(args: Command, grammar: Grammar): Argument[] {
  const groups: Argument[] = [];
  const words = [...args];
  let unknown: string | undefined;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, option, equals, attached] = (OPTION.test(word) && /^(--[^=]+|-.)(=?)(.*)$/s.exec(word)) || [];
    const count = option === undefined ? 0 : countValues(option, words, grammar);
    const isWhole = Boolean(equals || attached);
    if (option === undefined) groups.push({ words: [word], follows: unknown });
    // Short switches may be joined, as in `-cp`.
    else if (attached && !equals && lists(grammar.none, option)) words.unshift(option, `-${attached}`);
    else if (isWhole) groups.push({ option, value: attached, words: [word] });
    else groups.push({ option, value: count ? words[0] : undefined, words: [word, ...words.splice(0, count ?? 0)] });
    unknown = count === undefined && !isWhole ? option : undefined;
  }
  return groups;
}

function countValues(option: string, following: Command, { none, one, optional, many }: Grammar): number | undefined {
  const next = following.findIndex((word) => OPTION.test(word));
  const plain = next === -1 ? following.length : next;
  if (lists(one, option)) return 1;
  if (lists(optional, option)) return Math.min(plain, 1);
  if (lists(many, option)) return plain;
  return none === undefined || lists(none, option) ? 0 : undefined;
}

function lists(list: string | undefined, option: string): boolean {
  return list?.split(/\s+/).includes(option) ?? false;
}

/** `/usr/bin/x`, `x.cmd` and `@scope/x@1.2` are all `x`. */
function programName(word: string): string {
  const base = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return base.replace(/@[^@]*$/, '').replace(/\.(exe|cmd|[cm]?js)$/i, '');
}
