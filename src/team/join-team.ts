import { messageOf } from '../errors/setup-error.js';
import type { RunContext } from '../runs/context.js';
import type { RunSource } from '../store/ledger-writer.js';
import type { Run } from '../supervisor/loop/run.js';
import { outboxEntry } from './uploads/entry.js';

/** Puts a run under the team's caps and into its outbox. Gives the warnings; only a bad address throws. */
export async function joinTeam(context: RunContext, run: Run, source: RunSource): Promise<string[]> {
  const entry = outboxEntry(context, run.id);
  // The driver alone takes a good part of a hook's time to load.
  const { join } = source === 'hook' ? await import('./hooks/join-session.js') : await import('./join-run.js');
  try {
    return join(context, run, entry);
  } catch (error) {
    return [`${messageOf(error)}; the run may not reach the team's database`];
  }
}
