import { dataFolder } from '../settings/home.js';
import type { CommandEntry } from './command.js';

/** V8 refuses its cached code once a flag has changed, so flags wait until all is loaded. */
const SETTLED_MS = 1000;

/** Loads a command and runs it. `argv` begins with its name. */
export async function startCommand(entry: CommandEntry, argv: readonly string[]): Promise<number | undefined> {
  if (entry.startsRuns) {
    (await import('../store/ledger-port.js')).prepareLedgerWorker(dataFolder(process.env));
    setTimeout(keepHeapSmall, SETTLED_MS).unref();
  }
  const [{ default: definition }, { runCommand }] = await Promise.all([entry.load(), import('./parse.js')]);
  return runCommand(entry, definition, argv.slice(entry.name.split(' ').length));
}

/** Left to itself, V8 lets a long stream's garbage grow to four times what is in use. */
async function keepHeapSmall(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
}
