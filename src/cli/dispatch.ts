import { SetupError } from '../system/setup-error.js';
import type { CommandGroup, Program } from './command.js';
import { print } from './output.js';
import { baseParser, parseCommandLine } from './parse.js';

/** Runs the command that a command line names, or prints the help that it asks for. */
export async function dispatch(program: Program, argv: readonly string[]): Promise<number | undefined> {
  if (argv[0] === 'help') return dispatch(program, [...argv.slice(1), '--help']);
  const { groups, common = groups } = program;
  if (argv.includes('--all') && argv.every((word) => ['--all', '--help', '-h'].includes(word))) {
    return print(await helpPage(groups, '`aac COMMAND --help` has the options.'));
  }
  const commands = groups.flatMap((group) => group.commands);
  const { path, unknown, output, run, isHelp } = await parseCommandLine(commands, argv);
  if (run) return run();
  if (output && !isHelp) return print(output);
  const stray = unknown ?? (isHelp ? undefined : argv[path.length]);
  if (stray !== undefined) {
    const [name, help] = [
      [...path, stray],
      ['aac', ...path, '--help'],
    ];
    throw new SetupError(`there is no command "${name.join(' ')}"; \`${help.join(' ')}\` lists them`);
  }
  if (path.length === 0)
    return print(await helpPage(common, '`aac COMMAND --help` has the options, and `aac --help --all` every command.'));
  return isHelp ? print(output) : dispatch(program, [...path, '--help']);
}

/** yargs has no headings for commands, so it lists each group apart. */
async function helpPage(groups: readonly CommandGroup[], closing: string): Promise<string> {
  const sections = groups.map(async ({ title, commands }) => {
    const listing = baseParser().help(false);
    for (const { name, summary } of commands) listing.command(name, summary);
    return (await listing.getHelp()).replace(/^.*?Commands:/s, `${title}:`).trimEnd();
  });
  const intro = [
    'aac meters, limits and steers coding agents.',
    'Run it alone in a terminal to see what yours have cost, and what to do next.',
    '\naac COMMAND [OPTIONS]',
  ].join('\n');
  return [intro, ...(await Promise.all(sections)), closing].join('\n\n');
}
