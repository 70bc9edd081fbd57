import { performance } from 'node:perf_hooks';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import type { Experience } from '../../../protocol/experience.js';
import type { Stop, Summary } from '../../../protocol/summary.js';
import { advance, type MadeDecision } from '../../controller/advance.js';
import type { ControllerConfig } from '../../controller/config.js';
import { EDITION, type LogEvent, type ModelSpend, type SystemEvent } from '../../controller/log.js';
import type { Policy } from '../../controller/policy.js';
import type { State } from '../../controller/state.js';
import { messageOf } from '../../system/setup-error.js';
import { Baselines, type FindBaseline } from './baselines.js';
import { digest, preview } from './digest.js';
import { recordLatency } from './latency.js';
import type { Entry, RunObserver } from './observer.js';
import { PriceEvents, type PriceSources } from './price-events.js';
import { createSnapshot, type Ending, type RunSnapshot, summarise } from './summarise.js';

const MAX_WARNINGS = 50;
const MAX_WARNING_LENGTH = 1000;
const TIME_ORIGIN = performance.timeOrigin;

export interface RunOptions {
  id: string;
  config: ControllerConfig;
  policy: Policy;
  prices: PriceSources;
  /** Gives milliseconds since 1970. Without it the events' own timestamps are the clock, as in a replay. */
  clock?: () => number;
  findBaseline?: FindBaseline;
  overheadBudgetMs: number;
  hourlyRateUsd: number;
  /** Goes on from where another process left off. */
  progress?: RunSnapshot;
}

/** The one loop that every entry point feeds: event in, logged, through the controller, out to the observers. */
export class Run {
  readonly id: string;
  readonly progress: RunSnapshot;
  /** Resolves when a limit, a loop or the user ends the run. */
  readonly stopped: Promise<Stop>;
  /** Added to the environment of an agent that is started for this run. */
  readonly agentEnv: Record<string, string> = {};
  /** Called before the agent may spend. It gives a promise while the agent must wait, and refuses by logging a `halt`. */
  gate?: () => Promise<void> | undefined;
  /** The experiences that were offered, by ID, so that a `fetch` needs no store. */
  readonly fetchable = new Map<string, Experience>();
  readonly #awaited = new Set<Promise<unknown>>();
  readonly #options: RunOptions;
  readonly #prices: PriceEvents;
  readonly #baselines: Baselines;
  readonly #topics = new Set<string>();
  #observers: RunObserver[] = [];
  #announceStop: (stop: Stop) => void = () => undefined;
  #recordedTime?: number;
  #lastRecordedActivity = 0;
  #finishing?: Promise<Summary>;

  constructor(options: RunOptions) {
    this.id = options.id;
    this.#options = options;
    this.progress = options.progress ?? createSnapshot();
    this.stopped = new Promise((resolve) => {
      this.#announceStop = resolve;
    });
    this.#prices = new PriceEvents(options.prices, this.progress, (event) => this.record(event));
    this.#baselines = new Baselines(
      (conversation) => options.findBaseline?.(this.state.session.bridge, conversation) ?? [],
      (conversation, spend, totals) => this.#releaseTotals(conversation, spend, totals),
    );
  }

  get state(): State {
    return this.progress.state;
  }

  get isFinishing(): boolean {
    return this.#finishing !== undefined;
  }

  /** Add every observer before `start`, or it misses the first events. Returns the function that removes it. */
  watch(observer: RunObserver): () => void {
    this.#observers.push(observer);
    return () => this.#remove(observer);
  }

  start(config = this.#options.config): void {
    const { policy } = this.#options;
    const name = policy.version ? `${policy.name}@${policy.version}` : policy.name;
    this.record({ type: 'start', config, policy: name, edition: EDITION });
    const named = [...config.ladder, ...config.models.map(({ id }) => id), ...config.fallback_models];
    for (const model of [...named, config.default_model]) this.#prices.ensure(model);
  }

  /** Feeds one of the agent's events to the controller, and gives the decision that it led to, if any. */
  report(event: AgentEvent): MadeDecision | undefined {
    if (event.type === 'usage' && event.scope === 'conversation') {
      const account = event.account ?? event.conversation ?? this.state.mainId;
      if (account !== undefined && this.#baselines.hold(account, event)) return undefined;
    }
    const ts = this.#now(event.ts);
    if (this.#options.clock === undefined) this.#passRecordedTime(ts);
    this.#prices.before(event, ts);
    return this.append(digest(event, ts), event);
  }

  /** Feeds the controller something that aac knows and the agent does not. */
  record(event: SystemEvent, ts?: number): MadeDecision | undefined {
    return this.append({ ...event, ts: this.#now(ts) });
  }

  /** Feeds an event that is already in its logged form, as from the ledger. */
  append(event: LogEvent, source?: AgentEvent): MadeDecision | undefined {
    const began = performance.now();
    const { charge, settlement, receipt, made, stop, stopWaits } = advance(this.state, event, this.#options.policy);
    const latencyMs = made ? Math.round((performance.now() - began) * 1e4) / 1e4 : 0;
    const seq = ++this.progress.events;
    const entry: Entry = { seq, event, source, charge, settlement, receipt, made, stop, stopWaits, latencyMs };
    if (made) recordLatency(this.progress.latencies, latencyMs, this.#options.overheadBudgetMs);
    for (const observer of this.#observers) {
      try {
        observer.logged?.(entry);
      } catch (error) {
        this.#drop(observer, error);
      }
    }
    const fault = made?.fault;
    if (fault) this.warn(`the policy ${this.#options.policy.name} ${fault}; falling back to the harness`, 'policy');
    if (stop) this.#announceStop(stop);
    return made;
  }

  /** For a recording that keeps time itself: its clock then wins over the events' own timestamps. */
  setRecordedTime(ts: number): void {
    this.#recordedTime = ts;
    this.#passRecordedTime(ts);
  }

  /** Tells the user once for each topic. */
  warn(message: string, topic = message): void {
    if (this.#topics.has(topic) || this.progress.warnings.length >= MAX_WARNINGS) return;
    this.#topics.add(topic);
    const text = preview(message, MAX_WARNING_LENGTH);
    if (this.progress.warnings.includes(text)) return;
    this.progress.warnings.push(text);
    for (const observer of this.#observers) {
      try {
        observer.warned?.(text);
      } catch (error) {
        this.#drop(observer, error);
      }
    }
  }

  /** Holds the next decisions until something that they need is logged. The promise must not reject. */
  awaitBeforeDeciding(work: Promise<unknown>): void {
    const awaited: Promise<unknown> = work.then(() => this.#awaited.delete(awaited));
    this.#awaited.add(awaited);
  }

  /** A promise while some reported usage is not counted yet, or a look-up is under way. */
  counting(): Promise<unknown> | undefined {
    const totals = this.#baselines.pending();
    return this.#awaited.size === 0 ? totals : Promise.all([totals, ...this.#awaited]);
  }

  /** A promise while the source should wait, so that memory stays bounded. */
  backlog(): Promise<unknown> | undefined {
    for (const observer of this.#observers) {
      const backlog = observer.backlog?.();
      if (backlog) return backlog;
    }
    return undefined;
  }

  /** The summary as it would be if the run ended now. */
  summary(ending: Ending = { exitCode: null }): Summary {
    return summarise(this.id, this.progress, ending, this.#options.hourlyRateUsd);
  }

  /** Closes the run and its observers, in the order in which they were added. */
  finish(ending: Ending): Promise<Summary> {
    this.#finishing ??= this.#close(ending);
    return this.#finishing;
  }

  async flush(): Promise<void> {
    await Promise.allSettled(this.#observers.map((observer) => observer.flush?.()));
  }

  /** Lets go of the observers but leaves the run open, so that `progress` can carry it on elsewhere. */
  async pause(): Promise<void> {
    await this.counting();
    for (const observer of this.#observers) {
      try {
        await observer.paused?.();
      } catch (error) {
        this.#drop(observer, error);
      }
    }
    this.#observers = [];
  }

  async #close(ending: Ending): Promise<Summary> {
    await this.counting();
    this.state.now = Math.max(this.state.now, this.#now(undefined));
    for (const observer of this.#observers) {
      try {
        await observer.finished?.(this.summary(ending));
      } catch (error) {
        this.#drop(observer, error);
      }
    }
    this.#observers = [];
    return this.summary(ending);
  }

  #now(claimed: number | undefined): number {
    return this.#options.clock?.() ?? this.#recordedTime ?? claimed ?? this.state.now;
  }

  /** A replay has no timers, so the silence before an event becomes the tick that a timer would have given. */
  #passRecordedTime(ts: number): void {
    const { max_idle = Number.POSITIVE_INFINITY } = this.state.config.limits;
    const idle_ms = ts - (this.#lastRecordedActivity || ts);
    this.#lastRecordedActivity = Math.max(this.#lastRecordedActivity, ts);
    this.state.startedAt ||= ts;
    if (idle_ms >= max_idle) this.record({ type: 'tick', idle_ms }, ts);
  }

  #releaseTotals(conversation: string, spend: ModelSpend[], totals: EventOf<'usage'>[]): void {
    if (spend.length > 0) this.record({ type: 'baseline', conversation, spend });
    for (const total of totals) this.report(total);
  }

  #remove(observer: RunObserver): void {
    this.#observers = this.#observers.filter((other) => other !== observer);
  }

  #drop(observer: RunObserver, error: unknown): void {
    this.#remove(observer);
    this.warn(`the ${observer.name} failed (${messageOf(error)}); going on without it`, observer.name);
  }
}

/** Milliseconds since 1970 that never jump, whatever is done to the system's clock. */
export function steadyClock(): number {
  return Math.round(TIME_ORIGIN + performance.now());
}
