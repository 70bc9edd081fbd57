import type { CommandEntry } from '../../src/cli/command.js';
import { baseParser } from '../../src/cli/parse.js';

/** A command's definition, and its real parser over these arguments. */
export async function parserOf(entry: CommandEntry, args: string[] = []) {
  const { default: definition } = await entry.load();
  return { definition, parser: definition.options(baseParser(args).strictOptions()) };
}
