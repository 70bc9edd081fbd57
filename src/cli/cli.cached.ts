import type { Writable } from 'node:stream';
import { codeOf, EXIT_SETUP, SetupError } from '../errors/setup-error.js';
import { VERSION } from '../package/paths.js';
import { takeTeamUrl } from '../redaction/team-url.js';
import { dataFolder } from '../settings/home.js';
import { prepareLedgerWorker } from '../store/ledger-port.js';
import { plainText } from '../text/plain-text.js';
import type { CommandEntry } from './command.js';
import { helpText } from './help.js';
import { COMMANDS } from './registry.js';

const FLUSH_AFTER_SIGNAL_MS = 1000;

/** Runs one command line and exits. This is the boundary at which errors become messages. */
export async function main(argv: readonly string[]): Promise<never> {
  takeTeamUrl();
  // A reader that has seen enough, as `head` has, is no error.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', reportUnlessBrokenPipe);
  let exitCode = EXIT_SETUP;
  try {
    exitCode = (await dispatch(argv)) ?? 0;
  } catch (error) {
    const isExpected = error instanceof SetupError || codeOf(error) !== undefined;
    const text = error instanceof Error ? (isExpected ? error.message : (error.stack ?? error.message)) : String(error);
    process.stderr.write(`aac: ${plainText(text)}\n`);
  }
  if (exitCode > 128) setTimeout(() => process.exit(exitCode), FLUSH_AFTER_SIGNAL_MS);
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  process.exit(exitCode);
}

async function dispatch(argv: readonly string[]): Promise<number | undefined> {
  const [first, second] = argv;
  if (first === '--version' || first === '-V') return void process.stdout.write(`${VERSION}\n`);
  if (first === 'help' && second !== undefined) return dispatch([...argv.slice(1), '--help']);
  if (first === undefined || isHelp(first)) return void process.stdout.write(helpText());

  const named = (name: string): CommandEntry | undefined => COMMANDS.find((command) => command.name === name);
  const entry = named(`${first} ${second}`) ?? named(first);
  if (entry) {
    if (entry.startsRuns) prepareLedgerWorker(dataFolder(process.env));
    const [{ default: definition }, { runCommand }] = await Promise.all([entry.load(), import('./parse.js')]);
    return runCommand(entry, definition, argv.slice(entry.name.split(' ').length));
  }
  const family = COMMANDS.filter((command) => command.name.startsWith(`${first} `));
  if (family.length === 0) throw new SetupError(`there is no command "${first}"; \`aac --help\` lists them`);
  if (second === undefined || isHelp(second)) return void process.stdout.write(helpText(first));
  throw new SetupError(`there is no command "${first} ${second}"; \`aac ${first} --help\` lists them`);
}

function isHelp(word: string): boolean {
  return word === '--help' || word === '-h' || word === 'help';
}

function reportUnlessBrokenPipe(error: Error): void {
  const isReaderGone = ['EPIPE', 'ECONNRESET', 'EIO'].includes(codeOf(error) ?? '');
  if (!isReaderGone && process.stderr.writable)
    process.stderr.write(`aac: cannot write the output: ${error.message}\n`);
}

function flushed(stream: Writable): Promise<unknown> | undefined {
  return stream.writableLength > 0 ? new Promise((resolve) => stream.write('', resolve)) : undefined;
}
