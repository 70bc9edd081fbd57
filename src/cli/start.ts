import { isKeepingCompiledCode } from '../package/load-cached.js';
import { dataFolder } from '../settings/home.js';
import type { CommandEntry } from './command.js';

/**
 * V8 refuses its cached code once a flag has changed, and the price catalog loads late. So flags wait until the process
 * has worked for longer than any start takes.
 */
const BUSY_CPU_MICROSECONDS = 600_000;
const CHECK_MS = 100;

/** Loads a command and runs it. `argv` begins with its name. */
export async function startCommand(entry: CommandEntry, argv: readonly string[]): Promise<number | undefined> {
  if (entry.startsRuns) {
    (await import('../store/ledger-port.js')).prepareLedgerWorker(dataFolder(process.env));
    if (!isKeepingCompiledCode()) onceBusy(keepHeapSmall);
  }
  const [{ default: definition }, { runCommand }] = await Promise.all([entry.load(), import('./parse.js')]);
  return runCommand(entry, definition, argv.slice(entry.name.split(' ').length));
}

function onceBusy(action: () => void): void {
  const timer = setInterval(() => {
    if (process.cpuUsage().user < BUSY_CPU_MICROSECONDS) return;
    clearInterval(timer);
    action();
  }, CHECK_MS).unref();
}

/**
 * Left to itself, V8 lets a long stream's garbage grow to four times what is in use. It reads this flag anew at each
 * collection. Changing those for its marking threads crashes a running process.
 */
async function keepHeapSmall(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
}
