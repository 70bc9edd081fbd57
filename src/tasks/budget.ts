import { LIMIT_NAMES, type Stop, type Summary } from '../../protocol/summary.js';
import type { Limits } from '../controller/config.js';
import { type Gauge, gauges, stopAt } from '../controller/limits.js';
import { remainingLimits } from '../runs/remaining-limits.js';
import type { Run } from '../supervisor/loop/run.js';
import { awakeClock } from '../system/processes/suspension.js';
import { totalSummary } from './results/total-summary.js';

/** Sums of dollars are not exact, and ten times 0.1 must reach a limit of 1. */
const TOLERANCE = 1e-9;

/** One set of limits over many runs, whether they come one after another or side by side. */
export class Budget {
  readonly #finished: Summary[] = [];
  readonly #live = new Set<Run>();
  readonly #began = awakeClock();
  /** Dollar caps can be set to hold for only one way of billing, which the runs find out. */
  #capsDollars = true;

  constructor(
    readonly limits: Limits,
    private earlierMs = 0,
    /** A wider budget that holds too, and that has counted the earlier spend itself. */
    private readonly whole?: Budget,
  ) {}

  get elapsedMs(): number {
    return Math.round(this.earlierMs + awakeClock() - this.#began);
  }

  /** Time in which nothing went on but a person's thinking counts towards no limit. */
  excuse(ms: number): void {
    this.earlierMs -= ms;
  }

  /** Counts runs of an earlier process. */
  count(summaries: readonly Summary[]): void {
    this.#finished.push(...summaries);
  }

  /** The limits for a run that starts now. */
  remaining(): Limits {
    const left = this.whole?.remaining() ?? {};
    if (Object.keys(this.limits).length === 0) return left;
    const own = remainingLimits(this.limits, this.#total());
    for (const name of LIMIT_NAMES)
      if (own[name] !== undefined) left[name] = Math.min(own[name], left[name] ?? own[name]);
    return left;
  }

  /** Each limit that the user set over several runs, with what all of them have used. */
  gauges(): Gauge[] {
    const wider = this.whole?.gauges() ?? [];
    if (Object.keys(this.limits).length === 0) return wider;

    const total = this.#total();
    const { input, cache_read, cache_write, output } = total.tokens;
    const usedOf: Limits = {
      max_cost: this.#capsDollars ? (total.cost.usd ?? 0) : undefined,
      max_tokens: input + cache_read + cache_write + output,
      max_steps: total.steps,
      max_tool_calls: total.tool_calls,
      max_time: total.duration_ms,
    };
    const own = LIMIT_NAMES.flatMap((name) => {
      const [limit, used] = [this.limits[name], usedOf[name]];
      return limit === undefined || used === undefined ? [] : { name, limit, used };
    });
    return [...wider, ...own];
  }

  /** A limit that has nothing left. */
  reached(): Stop | undefined {
    const full = this.gauges().find(({ limit, used }) => used >= limit - TOLERANCE);
    return full && stopAt(full);
  }

  /** For a run that stopped at what was left of a limit: the whole limit, and all that has been used of it. */
  wholeStopOf({ state: { stop } }: Run): Stop | undefined {
    if (stop?.limit === undefined) return undefined;
    const same = this.gauges().filter(({ name }) => name === stop.reason);
    const [fullest] = same.sort((a, b) => a.limit - a.used - (b.limit - b.used));
    return fullest && fullest.limit !== stop.limit ? stopAt(fullest) : undefined;
  }

  /** Counts a run as it goes. It must be the run's last observer, because it may add an event. */
  track(run: Run): void {
    this.whole?.track(run);
    let isAlone = this.#live.size === 0;
    const finishedBefore = this.#finished.length;
    this.#live.add(run);
    run.watch({
      name: this.whole ? 'stage budget' : 'budget',
      logged: ({ event }) => {
        if (event.type !== 'usage' && event.type !== 'step' && event.type !== 'tool') return;
        if (this.limits.max_cost !== undefined)
          this.#capsDollars = gauges(run.state).some(({ name }) => name === 'max_cost');
        isAlone &&= this.#live.size === 1 && this.#finished.length === finishedBefore;
        // A run that is alone was given all that is left, and its own controller holds that.
        const stop = isAlone || Object.keys(this.limits).length === 0 ? undefined : this.reached();
        if (stop) for (const each of this.#live) if (!each.state.stop) each.record({ type: 'halt', stop });
      },
    });
  }

  release(run: Run, summary: Summary): void {
    this.whole?.release(run, summary);
    this.#live.delete(run);
    this.#finished.push(summary);
  }

  #total(): Summary {
    const live = [...this.#live].map((run) => run.summary());
    return { ...totalSummary([...this.#finished, ...live]), duration_ms: this.elapsedMs };
  }
}
