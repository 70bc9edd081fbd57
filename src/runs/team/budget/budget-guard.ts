import { setTimeout as sleep } from 'node:timers/promises';
import type { Stop } from '../../../../protocol/summary.js';
import { isAskedAtEachStep, isBetweenTurns } from '../../../controller/advance.js';
import { hasBackupLimit } from '../../../controller/limits.js';
import { unpricedModels } from '../../../controller/meter.js';
import type { Settings } from '../../../settings/schema.js';
import type { Entry } from '../../../supervisor/loop/observer.js';
import type { Run } from '../../../supervisor/loop/run.js';
import { unpricedAdvice } from '../../../system/text/summary-text.js';
import { type Grant, spentStop, unreachableStop, unreachableWarning } from './budget.js';
import { Lease } from './lease.js';

const RETRY_MS = 250;

/** Holds a run to its lease. All that the controller learns of it is a logged `halt`, so decisions still replay. */
export class BudgetGuard {
  readonly lease: Lease;
  /** Where the run stood when it was last let through. */
  #admitted = { requests: 0, nestedUsd: 0 };
  #isCheckDue = false;

  constructor(
    private readonly run: Run,
    private readonly settings: Settings['team'],
    exchange: (slice: number) => Promise<Grant>,
  ) {
    const used = (): number => run.state.meter.usd + run.state.otherSpend.nested_usd;
    this.lease = new Lease({ ...settings, used, exchange, renewed: () => this.#check() });
  }

  /** Before a model request. A promise while the answer must come from the database; the run is halted on a no. */
  admit(): Promise<void> | undefined {
    const { meter, otherSpend } = this.run.state;
    this.#admitted = { requests: meter.requests, nestedUsd: otherSpend.nested_usd };
    if (!this.#mayGoOn()) return this.#awaitRoom();
    this.#halt(this.#blindStop());
    return undefined;
  }

  logged({ event, charge, settlement }: Entry): void {
    // A run that only gathers its children, as a task does, needs no lease: each of them has its own.
    if (charge || settlement || (event.type === 'others' && this.lease.isInUse)) this.lease.spent();
    if (this.lease.grant?.verdict !== 'spent' || this.#isCheckDue) return;
    this.#isCheckDue = true;
    // A new turn may be starting. The budget may have been reset since, so the database is asked again.
    setImmediate(() => {
      this.#isCheckDue = false;
      if (this.#isUnattended()) void this.lease.renew();
    });
  }

  async #awaitRoom(): Promise<void> {
    const { lease, run } = this;
    for (;;) {
      await lease.renew();
      const stop = this.#refusal() ?? this.#blindStop();
      if (stop || this.#mayGoOn()) return this.#halt(stop);
      if (lease.failure === undefined && lease.grant?.verdict === 'granted' && !lease.hasExpired) continue;
      if (lease.failure === undefined) run.warn("waiting for the end of the team's budget, which other runners hold");
      await sleep(RETRY_MS * (0.5 + Math.random()));
    }
  }

  #mayGoOn(): boolean {
    const isExcused = this.lease.failure !== undefined && this.settings.when_unreachable === 'continue';
    return this.#isOver() || this.lease.hasRoom || (isExcused && this.#refusal() === undefined);
  }

  #check(): void {
    const { failure } = this.lease;
    if (failure !== undefined && this.settings.when_unreachable === 'continue')
      this.run.warn(unreachableWarning(failure), 'team');
    const stop = this.#refusal() ?? this.#blindStop();
    if (this.#isUnattended()) this.#halt(stop);
  }

  /** An agent that asks before each request is refused then, and keeps the one that it has paid for. */
  #isUnattended(): boolean {
    const { state } = this.run;
    const willAsk =
      isAskedAtEachStep(state) &&
      state.meter.requests <= this.#admitted.requests + 1 &&
      state.otherSpend.nested_usd <= this.#admitted.nestedUsd;
    return !willAsk && !isBetweenTurns(state) && !this.#isOver();
  }

  #refusal(): Stop | undefined {
    const { grant, failure, hasExpired } = this.lease;
    // An outage does not bring back a budget that was known to be spent.
    if (grant?.verdict === 'spent' && (failure === undefined || grant.budget.resets_at > Date.now()))
      return spentStop(grant.budget);
    if (failure === undefined) return undefined;
    // A restart of the database that is shorter than a lease only makes the agent wait.
    const isRefused = this.settings.when_unreachable === 'refuse' && hasExpired && grant?.verdict !== 'uncapped';
    return isRefused ? unreachableStop(failure) : undefined;
  }

  /** As with a run's own dollar cap: an unpriced model would run for ever, unless another limit ends it. */
  #blindStop(): Stop | undefined {
    const { grant } = this.lease;
    if (grant === undefined || grant.verdict === 'uncapped') return undefined;
    const { config, meter, session } = this.run.state;
    if (session.bridge !== 'unknown' && session.visibility.usage !== 'request') {
      const when = session.visibility.usage === 'turn' ? 'usage only when a turn ends' : 'no usage';
      this.run.warn(`the team's caps cannot stop this run midway: its stream shows ${when}`);
    }
    const unpriced = unpricedModels(meter);
    if (unpriced.length === 0) return undefined;
    const detail = `the team's caps are blind: ${unpricedAdvice(unpriced)}`;
    // Such a harness names the cost when the turn ends.
    const isBounded = session.visibility.cost || hasBackupLimit(config.limits, session.visibility);
    if (!isBounded && !isBetweenTurns(this.run.state)) return { reason: 'team_budget', detail };
    this.run.warn(detail, 'team unpriced');
    return undefined;
  }

  #isOver(): boolean {
    return this.run.state.stop !== undefined || this.run.isFinishing;
  }

  #halt(stop: Stop | undefined): void {
    if (stop && !this.#isOver()) this.run.record({ type: 'halt', stop });
  }
}
