import { parentPort, workerData } from 'node:worker_threads';
import { type LedgerMethod, ledgerCaller } from './ledger-calls.js';

const call = ledgerCaller(workerData as string);

parentPort?.on('message', ([method, argument]: [LedgerMethod, unknown]) =>
  parentPort?.postMessage(call(method, argument)),
);
