import { existsSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { ledgerPath, warmUpSqlite } from '../store/database.js';
import { withExperience } from '../store/experience/native/ledger-calls.js';
import { type LedgerMethod, ledgerCaller } from '../store/ledger-calls.js';
import { openLedger } from '../store/ledger-writer.js';

const home = workerData as string;
const call = ledgerCaller(home, () => withExperience(openLedger(home), home));

// This goes on while the main thread is still starting. It creates no store, and a failure shows again at the first write.
setImmediate(() => (existsSync(ledgerPath(home)) ? call('poll', { run: '', nested: false }) : warmUpSqlite()));

parentPort?.on('message', ([method, argument]: [LedgerMethod, unknown]) =>
  parentPort?.postMessage(call(method, argument)),
);
