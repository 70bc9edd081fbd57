import { closeJournal, findJournal, moveTo } from './journal.js';
import { asOnlyChanger } from './lock.js';

export type Recovery = 'finish' | 'undo';

export interface Recovered {
  owner: string;
  /** Files that someone changed after the interruption. They are left as they are. */
  skipped: string[];
}

/** Finishes or undoes an interrupted apply. It can itself be interrupted and run again, either way. */
export function recover(home: string, how: Recovery): Recovered | undefined {
  if (!findJournal(home)) return undefined;
  return asOnlyChanger(home, () => {
    const journal = findJournal(home);
    if (!journal) return undefined;
    const skipped = moveTo(home, journal, how === 'finish' ? 'after' : 'before');
    closeJournal(home, journal);
    return { owner: journal.owner, skipped };
  });
}
