import { parentPort, workerData } from 'node:worker_threads';
import { warmUpSqlite } from './database.js';
import { type LedgerMethod, ledgerCaller } from './ledger-calls.js';

// Loads SQLite and its native code while the main thread is still starting.
setImmediate(warmUpSqlite);

const call = ledgerCaller(workerData as string);

parentPort?.on('message', ([method, argument]: [LedgerMethod, unknown]) =>
  parentPort?.postMessage(call(method, argument)),
);
