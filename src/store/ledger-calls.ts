import type { Experience } from '../../protocol/experience.js';
import { messageOf } from '../system/setup-error.js';
import { isBusy, ledgerPath } from './database.js';
import { type Ledger, openLedger } from './ledger-writer.js';

export interface ExperienceCalls {
  /** The verified result for this goal, if the files that it rested on are unchanged. */
  recall(query: { cwd: string; goal: string }): Experience | undefined;
  /** Counts a use; with a `failure`, retires it. */
  judgeReuse(verdict: { id: string; failure?: string }): void;
}

export type LedgerCalls = Ledger & ExperienceCalls;
export type LedgerMethod = keyof LedgerCalls;
export type LedgerReply<Value = unknown> = { value: Value } | { error: string; busy: boolean };

/** Runs calls on a ledger that is opened on first use. This is the boundary at which the store fails open. */
export function ledgerCaller(
  home: string,
  open: () => Ledger & Partial<ExperienceCalls> = () => openLedger(home),
): (method: LedgerMethod, argument: unknown) => LedgerReply {
  let ledger: ReturnType<typeof open> | undefined;
  return (method, argument) => {
    if (method === 'close' && ledger === undefined) return { value: undefined };
    try {
      ledger ??= open();
      return { value: (ledger[method] as (argument: unknown) => unknown)(argument) };
    } catch (error) {
      const where = ledger ? `cannot use the store ${ledgerPath(home)}: ` : '';
      return { error: where + messageOf(error), busy: isBusy(error) };
    }
  };
}
