import yargs, { type ArgumentsCamelCase, type Argv } from 'yargs';
import { dataFolder } from '../settings/home.js';
import { VERSION } from '../system/package/paths.js';
import { SetupError } from '../system/setup-error.js';
import type { CommandDefinition, CommandEntry } from './command.js';

const HELP_WIDTH = 100;

/** What yargs made of a command line. */
export interface Parsed {
  /** The words that led to a command or a family of them. */
  path: string[];
  /** A word that stands where a command should, and names none. */
  unknown?: string;
  /** Help, the version or completions. */
  output: string;
  isHelp?: boolean;
  /** Absent unless a command is to run. */
  run?(): Promise<number | undefined>;
}

/** Hands yargs the tree of commands. Only the one that it reaches is loaded. */
export async function parseCommandLine(commands: readonly CommandEntry[], argv: readonly string[]): Promise<Parsed> {
  const parsed: Parsed = { path: [], output: '' };
  const refuse = (problem: string): never => {
    throw new SetupError(`${problem}; see \`${['aac', ...parsed.path].join(' ')} --help\``);
  };
  const keepOutput = (_error: unknown, _args: unknown, output: string): void => {
    parsed.output = output;
  };
  const root = baseParser()
    .version(VERSION)
    .alias('version', 'V')
    .fail((message, error) => refuse(message ?? error.message));
  const args = await addCommands(root, commands, parsed)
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
    .parserConfiguration({
      'populate--': true,
      'parse-positional-numbers': false,
      'dot-notation': false,
      'greedy-arrays': false,
    });
}

/** Adds the words that may follow `parsed.path`. */
function addCommands(parser: Argv, commands: readonly CommandEntry[], parsed: Parsed): Argv {
  const above = parsed.path;
  for (const word of wordsAfter(commands, above)) {
    const path = [...above, word];
    const entry = commands.find(({ name }) => name === path.join(' '));
    parser.command(word, entry?.summary ?? wordsAfter(commands, path).join(', '), async (inner) => {
      parsed.path = path;
      addCommands(inner.version(false), commands, parsed);
      if (entry) defineOn(inner, entry, await load(entry), parsed);
      else inner.usage(`aac ${path.join(' ')} COMMAND [OPTIONS]`);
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
    const problem = words.length < min ? 'something is missing' : `unexpected "${words[max]}"`;
    throw new SetupError(`${problem}; the usage is:\n${usage}`);
  };
  // It is the default command here, since yargs lays out the whole help before it runs any other kind.
  definition.options(parser.strictOptions().usage(`${entry.summary}\n\n${usage}`)).command('$0', false, {}, (args) => {
    parsed.run = () => run(args);
  });
}
