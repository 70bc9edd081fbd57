import { join as quoteForShell } from 'shlex';
import yargs, { type ArgumentsCamelCase, type Argv } from 'yargs';
import { Parser } from 'yargs/helpers';
import { dataFolder } from '../settings/home.js';
import { VERSION } from '../system/package/paths.js';
import { SetupError } from '../system/setup-error.js';
import type { CommandDefinition, CommandEntry } from './command.js';

const HELP_WIDTH = 100;
const PARSING = {
  'populate--': true,
  'parse-positional-numbers': false,
  'dot-notation': false,
  'greedy-arrays': false,
};

/** What yargs made of a command line. */
export interface Parsed {
  /** The words that led to a command or a family of them. */
  path: string[];
  /** A word that stands where a command should, and names none. */
  unknown?: string;
  /** Help, the version or completions. */
  output: string;
  isHelp?: boolean;
  /** The line as it should have been, when a program was given without the `--` before it. */
  withDashes?(): string | undefined;
  /** Absent unless a command is to run. */
  run?(): Promise<number | undefined>;
}

/** Hands yargs the tree of commands. Only the one that it reaches is loaded. */
export async function parseCommandLine(commands: readonly CommandEntry[], argv: readonly string[]): Promise<Parsed> {
  const parsed: Parsed = { path: [], output: '' };
  const refuse = (problem: string): never => {
    assertDashes(parsed);
    throw new SetupError(`${namingFlagsOnce(problem)}; see \`${['aac', ...parsed.path].join(' ')} --help\``);
  };
  const keepOutput = (_error: unknown, _args: unknown, output: string): void => {
    parsed.output = output;
  };
  const root = baseParser()
    .version(VERSION)
    .alias('version', 'V')
    .fail((message, error) => refuse(message ?? error.message));
  const args = await addCommands(root, commands, parsed, argv)
    .parseAsync([...argv], {}, keepOutput)
    // A flag that lacks its value is thrown, and does not reach `fail`.
    .catch((error: Error) => (error.name === 'YError' ? refuse(error.message) : Promise.reject(error)));
  parsed.isHelp = args.help === true || (argv.at(-1) === 'help' && !parsed.run);
  const isCommand = commands.some(({ name }) => name === parsed.path.join(' '));
  return isCommand ? parsed : { ...parsed, unknown: args._[parsed.path.length]?.toString() };
}

export function baseParser(argv: readonly string[] = []): Argv {
  return yargs([...argv])
    .scriptName('aac')
    .detectLocale(false)
    .version(false)
    .help('help')
    .alias('help', 'h')
    .exitProcess(false)
    .wrap(Math.min(HELP_WIDTH, process.stdout.columns || HELP_WIDTH))
    .parserConfiguration(PARSING);
}

/** Adds the words that may follow `parsed.path`. */
function addCommands(parser: Argv, commands: readonly CommandEntry[], parsed: Parsed, argv: readonly string[]): Argv {
  const above = parsed.path;
  for (const word of wordsAfter(commands, above)) {
    const path = [...above, word];
    const entry = commands.find(({ name }) => name === path.join(' '));
    parser.command(word, entry?.summary ?? wordsAfter(commands, path).join(', '), async (inner) => {
      parsed.path = path;
      addCommands(inner.version(false), commands, parsed, argv);
      if (!entry) return void inner.usage(`aac ${path.join(' ')} COMMAND [OPTIONS]`);
      const definition = await load(entry);
      if (definition.wrapsProgram) parsed.withDashes = () => withDashes(definition, path, argv.slice(path.length));
      defineOn(inner, entry, definition, parsed);
    });
  }
  return parser;
}

function wordsAfter(commands: readonly CommandEntry[], path: readonly string[]): string[] {
  const names = commands.map(({ name }) => name.split(' '));
  const below = names.filter((words) => path.every((word, index) => word === words[index]));
  return [...new Set(below.flatMap((words) => words[path.length] ?? []))];
}

async function load(entry: CommandEntry): Promise<CommandDefinition> {
  if (entry.startsRuns) (await import('../store/ledger-port.js')).prepareLedgerWorker(dataFolder(process.env));
  return (await entry.load()).default;
}

function defineOn(parser: Argv, entry: CommandEntry, definition: CommandDefinition, parsed: Parsed): void {
  const usage = definition.usage.map((form) => `aac ${entry.name} ${form}`.trim()).join('\n');
  const { min, max } = definition.words ?? { min: 0, max: 0 };
  const run = async (args: ArgumentsCamelCase): Promise<number | undefined> => {
    const words = args._.slice(parsed.path.length).map(String);
    const afterDashes = ((args['--'] ?? []) as unknown[]).map(String);
    if (words.length >= min && words.length <= max) return definition.run(args, { words, afterDashes });
    assertDashes(parsed);
    const problem = words.length < min ? 'something is missing' : `unexpected "${words[max]}"`;
    throw new SetupError(`${problem}; the usage is:\n${usage}`);
  };
  // It is the default command here, since yargs lays out the whole help before it runs any other kind.
  definition.options(parser.strictOptions().usage(`${entry.summary}\n\n${usage}`)).command('$0', false, {}, (args) => {
    parsed.run = () => run(args);
  });
}

function assertDashes(parsed: Parsed): void {
  const line = parsed.withDashes?.();
  if (line) throw new SetupError(`put \`--\` between aac's own options and the agent's command:\n  ${line}`);
}

/** The program begins at the first word that is neither one of aac's options nor its value. */
function withDashes(definition: CommandDefinition, path: string[], args: readonly string[]): string | undefined {
  const lenient = baseParser(args)
    .help(false)
    .fail(() => undefined);
  const untilProgram = definition.options(lenient).parserConfiguration({ ...PARSING, 'halt-at-non-option': true });
  const start = args.length - ((untilProgram.parseSync()['--'] ?? []) as unknown[]).length;
  if (start === args.length || args.includes('--')) return undefined;
  return quoteForShell(['aac', ...path, ...args.slice(0, start), '--', ...args.slice(start)]);
}

/** yargs names `--max-cots` twice, as `max-cots` and `maxCots`. */
function namingFlagsOnce(problem: string): string {
  const names = /^Unknown arguments: (.*)/.exec(problem)?.[1]?.split(', ');
  if (!names) return problem;
  const isAlias = (name: string): boolean => names.some((other) => other !== name && Parser.camelCase(other) === name);
  const typed = names.filter((name) => !isAlias(name));
  return `Unknown argument${typed.length > 1 ? 's' : ''}: ${typed.join(', ')}`;
}
