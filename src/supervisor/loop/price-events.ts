import { isDeepStrictEqual } from 'node:util';
import type { Price } from '../../../protocol/capabilities.js';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { ListedPrice } from '../../controller/cost.js';
import type { SystemEvent } from '../../controller/log.js';
import { createRecent, type Recent, recall, remember } from '../../controller/recent.js';
import { modelOfUsage, type State } from '../../controller/state.js';
import { type FindPrice, PRICE_PERIOD_MS, type Terms } from '../../settings/pricing/prices.js';

export interface PriceSources {
  /** The user's own prices, which win over the agent's and the catalog's. */
  configured: ReadonlyMap<string, Price>;
  catalog: FindPrice;
}

/** How a model was last priced. A price that the user or the agent gave has no listing, and holds on any terms. */
export interface Lookup extends Terms {
  listedAs?: string;
}

/**
 * Puts a model's price in the log before the first event that needs it, and again whenever a request's date or tier
 * changes it. So the controller knows nothing of dates and tiers, and a replay needs no catalog.
 */
export class PriceEvents {
  readonly #state: State;
  readonly #lookups: Recent<Lookup>;

  constructor(
    private readonly sources: PriceSources,
    run: { state: State; lookups?: Recent<Lookup> },
    private readonly log: (event: SystemEvent) => void,
  ) {
    run.lookups ??= createRecent(1000);
    this.#state = run.state;
    this.#lookups = run.lookups;
  }

  before(event: AgentEvent, at: number): void {
    if (event.type === 'usage' && event.cost_usd === undefined) this.ensureFor(event, at);
    else if (event.type === 'conversation') this.ensure(event.model, at);
    else if (event.type === 'hello') {
      for (const [alias, model] of Object.entries(event.aliases ?? {})) this.#lookUp(alias, model, this.#terms(at));
      for (const { id, price } of event.models ?? []) {
        if (price) this.#announce(id, {}, price);
        else this.ensure(id, at);
      }
    }
  }

  ensure(model: string | undefined, at?: number): void {
    if (model !== undefined && !recall(this.#lookups, model)) this.#lookUp(model, model, this.#terms(at));
  }

  /** Makes the logged price the one that this usage was billed at. */
  ensureFor(usage: EventOf<'usage'>, at: number): void {
    const model = modelOfUsage(this.#state, usage);
    if (model === undefined) return;
    const last = recall(this.#lookups, model) ?? { listedAs: model, at: Number.NaN };
    const isTotal = usage.scope === 'run' || usage.scope === 'conversation';
    const terms = this.#terms(at, usage.tier ?? (isTotal ? last.tier : undefined));
    const isSame = last.at === terms.at && last.tier === terms.tier && last.provider === terms.provider;
    if (last.listedAs !== undefined && !isSame) this.#lookUp(model, last.listedAs, terms);
  }

  #terms(at = 0, tier?: Terms['tier']): Terms {
    const { offered } = this.#state;
    return { at: at - (at % PRICE_PERIOD_MS), tier: tier ?? offered.tier, provider: offered.provider };
  }

  #lookUp(model: string, fullName: string, terms: Terms): void {
    const listedAs = parseRung(fullName).model;
    const own = this.sources.configured.get(model) ?? this.sources.configured.get(listedAs);
    if (own) this.#announce(model, {}, own);
    else this.#announce(model, { ...terms, listedAs }, this.sources.catalog(listedAs, terms));
  }

  #announce(model: string, lookup: Lookup, found: ListedPrice | undefined): void {
    remember(this.#lookups, model, lookup);
    const price = this.sources.configured.get(model) ?? found;
    if (!isDeepStrictEqual(price, this.#state.prices.get(model))) this.log({ type: 'price', model, price });
  }
}
