import { execa } from 'execa';
import type { Run } from '../../../supervisor/loop/run.js';
import { packageFile } from '../../../system/package/paths.js';
import { TEAM_URL_VARIABLE } from '../../../system/redaction/team-url.js';
import { spentStop, unreachableStop, unreachableWarning } from '../budget/budget.js';
import { teamAddress } from '../database/address.js';
import { withLocalStore } from '../local-store.js';
import type { TeamPlace } from '../place.js';
import { enqueue, type OutboxEntry } from '../uploads/outbox.js';
import { claimSync, isBelieved, readStanding, type SyncOrder } from './standing.js';

/** A hook has no time for the network. It goes by what the last background sync learned, and starts the next. */
export function join({ home, env, settings }: TeamPlace, run: Run, entry: OutboxEntry): string[] {
  const now = Date.now();
  const { spent, failure, nextSyncAt } = withLocalStore(home, (db) => {
    const standing = readStanding(db, entry);
    enqueue(db, entry);
    if (claimSync(db, entry, now)) startSync({ ...entry, url: teamAddress(env).url, home, settings }, run);
    return standing;
  });
  if (!isBelieved({ nextSyncAt }, now)) return [];
  // An outage does not bring back a budget that was known to be spent.
  const isSpent = spent !== undefined && spent.resets_at > now;
  const mayGoOn = !isSpent && settings.team.when_unreachable === 'continue';
  if (failure !== undefined && mayGoOn) return [unreachableWarning(failure)];
  const stop = isSpent ? spentStop(spent) : failure !== undefined && unreachableStop(failure);
  run.gate = () => {
    if (stop && !run.state.stop) run.record({ type: 'halt', stop });
    return undefined;
  };
  return [];
}

function startSync(order: SyncOrder, run: Run): void {
  const sync = execa(process.execPath, [packageFile('dist/team-sync.js')], {
    cwd: order.home,
    env: { [TEAM_URL_VARIABLE]: undefined },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  void sync.then(({ code }) => code && run.warn(`the team's sync did not start (${code})`, 'team'));
  sync.unref();
  // Not through `input`, which writes a few turns later: a hook may have exited by then.
  sync.stdin.end(JSON.stringify(order));
}
