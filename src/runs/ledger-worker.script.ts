import { parentPort, workerData } from 'node:worker_threads';
import { withExperience } from '../experience/native/ledger-calls.js';
import { warmUpSqlite } from '../store/database.js';
import { type LedgerMethod, ledgerCaller } from '../store/ledger-calls.js';
import { openLedger } from '../store/ledger-writer.js';

// Loads SQLite and its native code while the main thread is still starting.
setImmediate(warmUpSqlite);

const home = workerData as string;
const call = ledgerCaller(home, () => withExperience(openLedger(home), home));

parentPort?.on('message', ([method, argument]: [LedgerMethod, unknown]) =>
  parentPort?.postMessage(call(method, argument)),
);
