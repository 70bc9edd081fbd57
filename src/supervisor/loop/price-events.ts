import type { Price } from '../../../protocol/capabilities.js';
import type { AgentEvent } from '../../../protocol/events.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { SystemEvent } from '../../controller/log.js';
import { createRecent, recall, remember } from '../../controller/recent.js';

export interface PriceSources {
  /** The user's own prices, which win over the agent's and the catalog's. */
  configured: ReadonlyMap<string, Price>;
  catalog(model: string): Price | undefined;
}

/** Puts each model's price in the log before the first event that needs it, so that a replay needs no catalog. */
export class PriceEvents {
  readonly #lookedUp = createRecent<true>(1000);

  constructor(
    private readonly sources: PriceSources,
    private readonly log: (event: SystemEvent) => void,
  ) {}

  before(event: AgentEvent): void {
    if (event.type === 'usage' && event.cost_usd === undefined) this.ensure(event.model);
    else if (event.type === 'conversation') this.ensure(event.model);
    else if (event.type === 'hello') {
      for (const [alias, model] of Object.entries(event.aliases ?? {})) this.#announce(alias, this.#find(model));
      for (const { id, price } of event.models ?? []) {
        if (price) this.#announce(id, price);
        else this.ensure(id);
      }
    }
  }

  ensure(model: string | undefined): void {
    if (model !== undefined && !recall(this.#lookedUp, model)) this.#announce(model, this.#find(model));
  }

  #find(model: string): Price | undefined {
    const name = parseRung(model).model;
    return this.sources.configured.get(name) ?? this.sources.catalog(name);
  }

  #announce(model: string, found: Price | undefined): void {
    remember(this.#lookedUp, model, true);
    const price = this.sources.configured.get(model) ?? found;
    if (price) this.log({ type: 'price', model, price });
  }
}
