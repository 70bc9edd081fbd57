import type { ArgumentsCamelCase, Argv } from 'yargs';

/** The words that are not options: those before `--` and those after it. */
export interface Operands {
  words: string[];
  afterDashes: string[];
}

export interface CommandDefinition<Options = object> {
  /** What follows the command's name in the usage line; one entry for each form. */
  usage: readonly string[];
  /** How many words it takes before any `--`. Default: none. */
  words?: { min: number; max: number };
  /** Whether another program's command line follows a `--`. */
  wrapsProgram?: true;
  options(parser: Argv): Argv<Options>;
  /** Gives the exit code, or nothing for 0. A `SetupError` is printed and exits 125. */
  run(args: ArgumentsCamelCase<Options>, operands: Operands): Promise<number | undefined>;
}

/** A command as `aac --help` lists it. Its code is loaded only when it runs. */
export interface CommandEntry {
  /** One word, or two for a subcommand: `stack plan`. */
  name: string;
  summary: string;
  /** The store's thread is started first, to load beside the command. */
  startsRuns?: true;
  load(): Promise<{ default: CommandDefinition }>;
}

export interface CommandGroup {
  title: string;
  commands: readonly CommandEntry[];
}

/** All that one bundle can run. */
export interface Program {
  groups: readonly CommandGroup[];
  /** What `aac --help` lists without `--all`. */
  common?: readonly CommandGroup[];
}

export function defineCommand<Options>(definition: CommandDefinition<Options>): CommandDefinition {
  return definition as unknown as CommandDefinition;
}
