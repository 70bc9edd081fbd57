import { messageOf } from '../errors/setup-error.js';
import { isBusy, ledgerPath } from './database.js';
import { type Ledger, openLedger } from './ledger-writer.js';

export type LedgerMethod = keyof Ledger;
export type LedgerReply<Value = unknown> = { value: Value } | { error: string; busy: boolean };

/** Runs calls on a ledger that is opened on first use. This is the boundary at which the store fails open. */
export function ledgerCaller(home: string): (method: LedgerMethod, argument: unknown) => LedgerReply {
  let ledger: Ledger | undefined;
  return (method, argument) => {
    if (method === 'close' && ledger === undefined) return { value: undefined };
    try {
      ledger ??= openLedger(home);
      return { value: (ledger[method] as (argument: unknown) => unknown)(argument) };
    } catch (error) {
      const where = ledger ? `cannot use the store ${ledgerPath(home)}: ` : '';
      return { error: where + messageOf(error), busy: isBusy(error) };
    }
  };
}
