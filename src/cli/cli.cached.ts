import { VERSION } from '../system/package/paths.js';
import { SetupError } from '../system/setup-error.js';
import type { CommandEntry } from './command.js';
import { runAndExit } from './exit.js';
import { helpText } from './help.js';
import { COMMANDS } from './registry.js';
import { startCommand } from './start.js';

export function main(argv: readonly string[]): Promise<never> {
  return runAndExit(() => dispatch(argv));
}

async function dispatch(argv: readonly string[]): Promise<number | undefined> {
  const [first, second] = argv;
  if (first === '--version' || first === '-V') return void process.stdout.write(`${VERSION}\n`);
  if (first === 'help' && second !== undefined) return dispatch([...argv.slice(1), '--help']);
  if (first === undefined || isHelp(first)) return void process.stdout.write(helpText());

  const named = (name: string): CommandEntry | undefined => COMMANDS.find((command) => command.name === name);
  const entry = named(`${first} ${second}`) ?? named(first);
  if (entry) return startCommand(entry, argv);
  const family = COMMANDS.filter((command) => command.name.startsWith(`${first} `));
  if (family.length === 0) throw new SetupError(`there is no command "${first}"; \`aac --help\` lists them`);
  if (second === undefined || isHelp(second)) return void process.stdout.write(helpText(first));
  throw new SetupError(`there is no command "${first} ${second}"; \`aac ${first} --help\` lists them`);
}

function isHelp(word: string): boolean {
  return word === '--help' || word === '-h' || word === 'help';
}
