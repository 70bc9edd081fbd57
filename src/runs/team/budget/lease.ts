import type { Settings } from '../../../settings/schema.js';
import { messageOf } from '../../../system/setup-error.js';
import type { Grant } from './budget.js';

const RENEWALS_A_LEASE = 6;
/** New spend is reported within this time, so a runner that dies takes little with it. */
const REPORT_MS = 1000;
/** While the database is down, so that the caps hold again soon after it is back. */
export const RETRY_AFTER_FAILURE_MS = 400;
const ROUNDING = 1e-9;

export interface LeaseOptions extends Pick<Settings['team'], 'slice' | 'lease_time'> {
  /** The dollars that the holder has spent so far. */
  used(): number;
  /** Reports them, and asks for a slice. */
  exchange(slice: number): Promise<Grant>;
  /** Called after each renewal, whether it worked or not. */
  renewed(): void;
}

/** One run's share of the team's budget, kept fresh in the background from the first renewal on. */
export class Lease {
  /** The last answer. */
  grant?: Grant;
  /** Why the last renewal failed, if it did. */
  failure?: string;
  readonly #options: LeaseOptions;
  #grantedAt = Number.NEGATIVE_INFINITY;
  /** What had been spent when the last renewal was sent. */
  #reported = 0;
  /** The spend at which the last grant is used up. */
  #ceiling = 0;
  #renewing?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #dueAt = Number.POSITIVE_INFINITY;
  #isReturned = false;

  constructor(options: LeaseOptions) {
    this.#options = options;
  }

  get isInUse(): boolean {
    return (this.#renewing ?? this.grant ?? this.failure) !== undefined;
  }

  get hasExpired(): boolean {
    return performance.now() - this.#grantedAt >= this.#options.lease_time;
  }

  /** Whether one more request may start. */
  get hasRoom(): boolean {
    const { grant } = this;
    if (grant?.verdict === 'uncapped') return true;
    if (grant?.verdict !== 'granted' || this.failure !== undefined || this.hasExpired) return false;
    // While a renewal is under way, the database may already have given the rest of the slice to somebody else.
    if (this.#renewing && this.#unreported > ROUNDING) return false;
    return this.#options.used() < this.#ceiling;
  }

  get #unreported(): number {
    return this.#options.used() - this.#reported;
  }

  /** Joins the renewal that is under way, or starts one. It never rejects. */
  renew(): Promise<void> {
    this.#renewing ??= this.#isReturned ? Promise.resolve() : this.#exchange();
    return this.#renewing;
  }

  /** The holder has spent more. Renewing at half the slice keeps it from ever waiting for the next. */
  spent(): void {
    if (this.#renewing || this.failure !== undefined) return;
    const { grant } = this;
    const slice = grant?.verdict === 'granted' ? grant.usd : 0;
    const isLow = grant?.verdict !== 'uncapped' && this.#unreported >= slice / 2;
    this.#renewBy(isLow ? 0 : this.#grantedAt + REPORT_MS);
  }

  /** Reports the last spend and gives back the rest. If that fails, the lease expires. */
  async giveBack(): Promise<void> {
    this.#isReturned = true;
    clearTimeout(this.#timer);
    if (!this.isInUse) return;
    await this.#renewing;
    await this.#options.exchange(0);
  }

  async #exchange(): Promise<void> {
    const { used, exchange, slice, lease_time, renewed } = this.#options;
    const sentAt = performance.now();
    clearTimeout(this.#timer);
    this.#dueAt = Number.POSITIVE_INFINITY;
    this.#reported = used();
    try {
      this.grant = await exchange(slice);
      const usd = this.grant.verdict === 'granted' ? this.grant.usd : 0;
      this.#ceiling = this.#reported + Math.max(ROUNDING, usd - ROUNDING);
      this.#grantedAt = sentAt;
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.#renewing = undefined;
    const pauseMs = this.failure === undefined ? lease_time / RENEWALS_A_LEASE : RETRY_AFTER_FAILURE_MS;
    this.#renewBy(performance.now() + pauseMs);
    if (this.#unreported > ROUNDING) this.spent();
    renewed();
  }

  #renewBy(dueAt: number): void {
    if (this.#isReturned || dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.renew(), Math.max(0, dueAt - performance.now())).unref();
  }
}
