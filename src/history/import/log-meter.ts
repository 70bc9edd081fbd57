import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { toTokens, totalTokens } from '../../../protocol/tokens.js';
import { applyEvent } from '../../controller/apply-event.js';
import { type Charge, UNNAMED_MODEL } from '../../controller/meter.js';
import { recall } from '../../controller/recent.js';
import { createState, modelOfUsage } from '../../controller/state.js';
import { remainderOf } from '../../controller/totals.js';
import { digest } from '../../supervisor/loop/digest.js';
import { PriceEvents, type PriceSources } from '../../supervisor/loop/price-events.js';
import { NO_FINAL_COUNTS } from '../../supervisor/loop/summarise.js';
import type { Doubt } from './doubts.js';

/** What a log says of a conversation, for its run. */
export interface Facts {
  cwd?: string;
  goal?: string;
  billing?: 'plan' | 'key';
}

export interface LoggedCharge extends Charge {
  request: string;
  /** Where it stands among the conversation's other spend. */
  loggedAt: number;
  toolCalls: number;
  facts: Facts;
}

/** Takes one log's events through the controller's own meter. It makes no decisions. */
export class LogMeter {
  /** While it is set, events only bring the state up to date: they were imported before. */
  isCatchingUp = false;
  /** Names the conversation of a log that does not. */
  defaultConversation = '';
  /** The most that the log has told of its usage. */
  usage?: 'requests' | 'totals';
  readonly #state = createState();
  readonly #prices: PriceEvents;
  readonly #facts = new Map<string, Facts>();
  readonly #doubts = new Map<string, Doubt>();
  /** Who pays for each conversation that the log has held. */
  readonly #accounts = new Map<string | undefined, string>();
  #charges = new Map<string, LoggedCharge>();
  #latest?: LoggedCharge;
  #undatedTotals: LoggedCharge[] = [];
  #time?: number;

  constructor(
    prices: PriceSources,
    /** When the file was last written. */
    private readonly modified: number,
  ) {
    this.#prices = new PriceEvents(prices, { state: this.#state }, (event) =>
      applyEvent(this.#state, { ...event, ts: 0 }),
    );
  }

  get pending(): number {
    return this.#charges.size;
  }

  get doubts(): Doubt[] {
    return [...this.#doubts.values()];
  }

  /** `offset` is that of the event's line. */
  feed(event: AgentEvent, offset: number): void {
    if (event.ts !== undefined) this.#passTime(event.ts);
    const ts = this.#time ?? Math.floor(this.modified);
    const isFirstGoal = event.type === 'goal' && this.#factsOf(event).goal === undefined;
    if (event.type === 'message') return;
    this.#prices.before(event, ts);
    if (event.type === 'usage') {
      if ((event.scope ?? 'request') === 'request') this.#request(event, ts, offset);
      else this.#total(event, ts);
      return;
    }
    if (event.type === 'gap') {
      this.#gap(event, ts, offset);
      return;
    }
    const logged = digest(event, ts);
    applyEvent(this.#state, logged);
    if (logged.type === 'tool' && this.#latest) this.#latest.toolCalls += 1;
    else if (logged.type === 'goal' && isFirstGoal) this.#factsOf(event).goal = logged.text;
    else if (logged.type === 'conversation') this.#factsOf(event).cwd ??= logged.cwd;
    else if (logged.type === 'hello') this.#factsOf(event).billing ??= logged.billing;
  }

  /** The charges since the last call, each request once and at its fullest. */
  take(): LoggedCharge[] {
    const charges = [...this.#charges.values()];
    this.#charges = new Map();
    return charges;
  }

  #request(event: EventOf<'usage'>, ts: number, offset: number): void {
    this.usage = 'requests';
    const request = event.request ?? `at:${event.ts ?? `byte-${offset}`}:${totalTokens(toTokens(event))}`;
    const { charge } = applyEvent(this.#state, Object.assign(event, { request, ts }));
    if (charge) this.#latest = this.#keep(charge, request);

    const { conversation: agent } = event;
    const account = event.account ?? agent ?? this.#state.mainId ?? '';
    const key = `${account}\n${request}`;
    if (recall(this.#state.meter.counted, key)?.provisional)
      this.#doubt(key, { account, offset, reason: NO_FINAL_COUNTS, agent: null, since: ts });
    else this.#doubts.delete(key);
    if (this.#accounts.has(agent)) return;
    this.#accounts.set(agent, account);
    if (agent !== undefined && agent !== account)
      this.#doubt(agent, { account, offset, reason: null, agent, since: null });
  }

  /** A gap in a conversation that this log does not hold is lifted by that one's own log, or by a total. */
  #gap({ conversation, reason }: EventOf<'gap'>, ts: number, offset: number): void {
    const { mainId = '' } = this.#state;
    const isElsewhere = conversation !== undefined && conversation !== mainId && !this.#accounts.has(conversation);
    const account = this.#accounts.get(conversation) ?? mainId;
    const [agent, since] = isElsewhere ? [conversation, ts] : [null, null];
    this.#doubt(`${conversation}\n${reason}`, { account, offset, reason, agent, since });
  }

  #doubt(key: string, doubt: Doubt): void {
    doubt.account ||= this.defaultConversation;
    if (!this.#doubts.has(key)) this.#doubts.set(key, doubt);
  }

  /** The store works out what a total adds, since its requests may be in other files or in live runs. */
  #total(event: EventOf<'usage'>, ts: number): void {
    const state = this.#state;
    this.usage ??= 'totals';
    const model = modelOfUsage(state, event) ?? UNNAMED_MODEL;
    this.#prices.ensureFor(event, ts);
    const account = event.account ?? event.conversation ?? state.mainId ?? '';
    const row = remainderOf({ usage: { ...event, ts }, account, model, price: state.prices.get(model) });
    const total = this.#keep({ ...row, tokens: toTokens(), usd: 0, basis: 'reported' }, row.request ?? '');
    if (total === undefined || event.ts !== undefined) return;
    // Sub-agents may have worked on after the last line with a time, until this one was written.
    total.loggedAt = Math.max(ts, Math.ceil(this.modified));
    this.#undatedTotals.push(total);
  }

  #keep(charge: Charge, request: string): LoggedCharge | undefined {
    if (this.isCatchingUp) return undefined;
    const account = charge.account || this.defaultConversation;
    const key = `${account}\n${request}`;
    const earlier = this.#charges.get(key);
    const ts = earlier?.ts ?? charge.ts;
    // Field by field, because spreading a charge into a larger object took a tenth of an import's time.
    const kept: LoggedCharge = {
      ts,
      loggedAt: ts,
      account,
      request,
      model: charge.model,
      remainder: charge.remainder,
      tokens: charge.tokens,
      usd: charge.usd,
      basis: charge.basis,
      total: charge.total,
      waste: charge.waste ?? earlier?.waste,
      sizes: earlier?.sizes ?? charge.sizes,
      toolCalls: earlier?.toolCalls ?? 0,
      facts: this.#factsOf({ conversation: charge.account }),
    };
    this.#charges.set(key, kept);
    return kept;
  }

  #passTime(ts: number): void {
    this.#time = Math.floor(ts);
    if (this.#undatedTotals.length === 0) return;
    for (const total of this.#undatedTotals.splice(0)) total.loggedAt = Math.max(total.ts, this.#time - 1);
  }

  #factsOf({ conversation = this.#state.mainId ?? '' }: { conversation?: string }): Facts {
    const facts = this.#facts.get(conversation) ?? {};
    this.#facts.set(conversation, facts);
    return facts;
  }
}
