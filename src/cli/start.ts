import { dataFolder } from '../settings/home.js';
import type { CommandEntry } from './command.js';

/** Loads a command and runs it. `argv` begins with its name. */
export async function startCommand(entry: CommandEntry, argv: readonly string[]): Promise<number | undefined> {
  if (entry.startsRuns) (await import('../store/ledger-port.js')).prepareLedgerWorker(dataFolder(process.env));
  const [{ default: definition }, { runCommand }] = await Promise.all([entry.load(), import('./parse.js')]);
  return runCommand(entry, definition, argv.slice(entry.name.split(' ').length));
}
