import type { Run } from '../../supervisor/loop/run.js';
import { messageOf } from '../../system/setup-error.js';
import type { Grant } from './budget/budget.js';
import { BudgetGuard } from './budget/budget-guard.js';
import { renewLease } from './budget/caps.js';
import { teamDatabase } from './database/connection.js';
import { withLocalStore } from './local-store.js';
import type { TeamPlace } from './place.js';
import { enqueue, nestedSpend, type OutboxEntry } from './uploads/outbox.js';
import { uploadLater, uploadRun } from './uploads/upload-run.js';

/** For a run that one process holds from start to end. The caps hold even when the local store fails. */
export function join(place: TeamPlace, run: Run, entry: OutboxEntry): string[] {
  const { home, settings } = place;
  const team = teamDatabase(place);
  const exchange = async (slice: number): Promise<Grant> => {
    const spend = { ...spendNestedIn(run, home), [run.id]: run.state.meter.usd };
    return renewLease(team, { ...entry, spend, slice, leaseMs: settings.team.lease_time });
  };
  const guard = new BudgetGuard(run, settings.team, exchange);
  run.gate = () => guard.admit();
  run.watch({
    name: "team's budget",
    logged: (logged) => guard.logged(logged),
    async finished() {
      const deadline = performance.now() + settings.team.timeout;
      const failure = await guard.lease.giveBack().then(() => undefined, messageOf);
      const warnings = failure === undefined ? await uploadRun(place, entry, deadline) : [uploadLater(failure)];
      for (const warning of warnings) run.warn(warning, 'team');
    },
  });
  withLocalStore(home, (db) => enqueue(db, entry));
  return [];
}

/** An aac that the agent starts has no address, so its spend is reported from here, under its own ID. */
function spendNestedIn(run: Run, home: string): Record<string, number> {
  if (run.state.otherSpend.nested_usd === 0) return {};
  try {
    return withLocalStore(home, (db) => nestedSpend(db, run.id));
  } catch (error) {
    run.warn(`${messageOf(error)}; nested runs may not count towards the team's caps`, 'store');
    return {};
  }
}
