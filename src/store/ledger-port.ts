import { Worker } from 'node:worker_threads';
import { packageFile } from '../system/package/paths.js';
import type { LedgerCalls, LedgerMethod, LedgerReply } from './ledger-calls.js';

/** Calls are answered in order, and never reject. */
export type LedgerPort = <Method extends LedgerMethod>(
  method: Method,
  argument: Parameters<LedgerCalls[Method]>[0],
) => Promise<LedgerReply<ReturnType<LedgerCalls[Method]>>>;

const early = new Map<string, LedgerPort>();

/** Starts the thread ahead of `startLedgerWorker`, so that it loads while the command does. It creates no file. */
export function prepareLedgerWorker(home: string): void {
  early.set(home, startLedgerWorker(home));
}

/** A ledger on a worker thread, so that no decision waits for the disk. One serves all the runs of a process. */
export function startLedgerWorker(home: string): LedgerPort {
  const prepared = early.get(home);
  if (early.delete(home) && prepared) return prepared;
  const resourceLimits = { maxYoungGenerationSizeMb: 8 };
  const worker = new Worker(packageFile('dist/ledger-worker.cjs'), { workerData: home, execArgv: [], resourceLimits });
  const waiting: ((reply: LedgerReply<never>) => void)[] = [];
  let failure: LedgerReply<never> | undefined;
  worker.on('message', (reply: LedgerReply<never>) => {
    waiting.shift()?.(reply);
    if (waiting.length === 0) worker.unref();
  });
  worker.on('error', (error) => {
    failure = { error: `the store's thread failed: ${error.message}`, busy: false };
    for (const resolve of waiting.splice(0)) resolve(failure);
  });
  worker.unref();
  return (method, argument) =>
    new Promise((resolve) => {
      if (failure) return resolve(failure);
      waiting.push(resolve);
      worker.ref();
      worker.postMessage([method, argument]);
    });
}
