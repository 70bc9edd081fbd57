import type { RunSource } from '../../store/ledger-writer.js';
import type { Run } from '../../supervisor/loop/run.js';
import { repositoryOf } from '../../system/repository.js';
import { messageOf } from '../../system/setup-error.js';
import { teamAddress } from './database/address.js';
import type { TeamPlace } from './place.js';
import { sharedIdentity } from './repository.js';

/** Puts a run under the team's caps and into its outbox, and gives the warnings. A bad address ends the run. */
export async function joinTeam(context: TeamPlace & { cwd: string }, run: Run, source: RunSource): Promise<string[]> {
  let team: string | undefined;
  try {
    team = teamAddress(context.env).name;
    const entry = { run: run.id, team, repository: sharedIdentity(repositoryOf(context.cwd).identity) };
    // The driver alone takes a good part of a hook's time to load.
    const { join } = source === 'hook' ? await import('./sessions/join-session.js') : await import('./join-run.js');
    return join(context, run, entry);
  } catch (error) {
    // A hook's agent has started already, and its own limits must still hold.
    if (team !== undefined || source === 'hook')
      return [`${messageOf(error)}; the run may not reach the team's database`];
    await run.finish({ exitCode: null, failed: true });
    throw error;
  }
}
