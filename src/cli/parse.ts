import yargs, { type Argv } from 'yargs';
import { SetupError } from '../system/setup-error.js';
import type { CommandDefinition, CommandEntry } from './command.js';

const HELP_WIDTH = 100;

export async function runCommand(
  entry: CommandEntry,
  definition: CommandDefinition,
  argv: readonly string[],
): Promise<number | undefined> {
  const usage = definition.usage.map((form) => `aac ${entry.name} ${form}`.trim()).join('\n');
  const parser = definition.options(baseParser(entry, argv).usage(`${entry.summary}\n\n${usage}`));
  const args = await parser.parse();
  if (args.help) return undefined;

  const words = args._.map(String);
  const { min, max } = definition.words ?? { min: 0, max: 0 };
  if (words.length < min || words.length > max) {
    const problem = words.length < min ? 'something is missing' : `unexpected "${words[max]}"`;
    throw new SetupError(`${problem}; the usage is:\n${usage}`);
  }
  return definition.run(args, { words, afterDashes: ((args['--'] ?? []) as unknown[]).map(String) });
}

export function baseParser(entry: CommandEntry, argv: readonly string[]): Argv {
  return yargs([...argv])
    .scriptName('aac')
    .detectLocale(false)
    .version(false)
    .help('help')
    .alias('help', 'h')
    .strictOptions()
    .exitProcess(false)
    .wrap(Math.min(HELP_WIDTH, process.stdout.columns || HELP_WIDTH))
    .parserConfiguration({
      'populate--': true,
      'parse-positional-numbers': false,
      'dot-notation': false,
      'greedy-arrays': false,
    })
    .fail((message: string | null, error: Error | undefined) => {
      throw new SetupError(`${message ?? error?.message}; see \`aac ${entry.name} --help\``);
    });
}
