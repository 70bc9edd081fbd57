import { statSync } from 'node:fs';
import type { ModelInfo, ModelPrice, PriceCalculation } from '@pydantic/genai-prices';
import type { ServiceTier } from '../../../protocol/events.js';
import type { ListedPrice } from '../../controller/cost.js';
import { type Catalog, loadCatalog, updateFile } from './catalog.js';
import { bareName, GATEWAY, isLocalModel, placesOf } from './model-names.js';
import { outputRate, toPrice } from './rates.js';
import { standInFor } from './stand-in.js';

/** List prices change at midnight, and off-peak rates at the half hour. */
export const PRICE_PERIOD_MS = 1_800_000;
/** What providers usually charge for a tier, where the catalog does not say. */
const USUAL_FACTORS: Record<ServiceTier, number> = { fast: 2, priority: 2, flex: 0.5, batch: 0.5 };
/** A recording's clock may count from its own start, and then says nothing of the date. */
const EARLIEST_DATE = Date.UTC(2020, 0);
const DAY_MS = 86_400_000;
const MAX_REMEMBERED = 10_000;

/** How a request was billed. */
export interface Terms {
  /** Milliseconds since 1970. Default: now. */
  at?: number;
  tier?: ServiceTier;
  /** The harness's name for who serves the model. */
  provider?: string;
}

/** A model's list price on these terms, or that of a stand-in. */
export type FindPrice = (model: string, terms?: Terms) => ListedPrice | undefined;

interface Listing {
  providerId: string;
  id: string;
  isStandIn: boolean;
  /** How long its price holds, at the least. */
  periodMs: number;
}

let latest: { stamp: string; list: PriceList } | undefined;

/** The catalog as this data folder has updated it. It loads on first use, which a run that needs no price is spared. */
export function catalogIn(home: string | undefined): FindPrice {
  let list: PriceList | undefined;
  return (model, terms = {}) => {
    list ??= currentList(home);
    return list.priceOf(model, terms);
  };
}

/** The catalog that ships with the package. */
export const catalogPrice: FindPrice = catalogIn(undefined);

function currentList(home: string | undefined): PriceList {
  const updated = home ? statSync(updateFile(home), { throwIfNoEntry: false }) : undefined;
  const stamp = updated ? `${home} ${updated.mtimeMs}` : '';
  if (latest?.stamp !== stamp) latest = { stamp, list: new PriceList(loadCatalog(updated && home).catalog) };
  return latest.list;
}

/** Remembers its answers, because a search of the catalog takes longer than reading a small log. */
class PriceList {
  readonly #listings = new Map<string, Listing | undefined>();
  readonly #prices = new Map<string, ListedPrice | undefined>();

  constructor(private readonly catalog: Catalog) {}

  priceOf(model: string, { at = 0, tier, provider }: Terms): ListedPrice | undefined {
    const name = `${provider}\n${model}`;
    const listing = remembered(this.#listings, name, () => this.#find(model, provider));
    if (listing === undefined) return undefined;
    const period = Math.floor((at < EARLIEST_DATE ? Date.now() : at) / listing.periodMs);
    return remembered(this.#prices, `${name}\n${tier}\n${period}`, () => {
      const price = this.#price(listing, new Date(period * listing.periodMs), tier);
      return price && listing.isStandIn ? { ...price, stand_in: listing.id } : price;
    });
  }

  #find(model: string, provider: string | undefined): Listing | undefined {
    if (isLocalModel(model, provider)) return undefined;
    for (const { providerId, id } of placesOf(model, provider)) {
      const found = this.#lookUp(providerId, id);
      if (found) return { providerId: found.provider.id, id, isStandIn: false, periodMs: periodOf(found.model) };
    }
    const name = bareName(model);
    const vendor = this.catalog.findProvider({ modelId: name });
    if (vendor === undefined) return undefined;
    const rateOf = (id: string): number | undefined => outputRate(this.#lookUp(vendor.id, id)?.model_price);
    const id = rateOf(name) ? name : standInFor(name, vendor.models, rateOf);
    return id === undefined ? undefined : { providerId: vendor.id, id, isStandIn: true, periodMs: PRICE_PERIOD_MS };
  }

  #price(listing: Listing, date: Date, tier: ServiceTier | undefined): ListedPrice | undefined {
    const standard = this.#rates(listing, date);
    if (standard === undefined || tier === undefined) return standard && toPrice(standard);
    const inTier = this.#rates(listing, date, tier) ?? standard;
    return outputRate(inTier) === outputRate(standard)
      ? toPrice(standard, this.#factor(listing, tier))
      : toPrice(inTier);
  }

  /** The catalog's tiers reach back only so far, and some are listed only by a gateway, as models of their own. */
  #factor(listing: Listing, tier: ServiceTier): number {
    const today = new Date();
    const standard = outputRate(this.#rates(listing, today)) ?? 0;
    const resold = `${listing.providerId}/${bareName(listing.id).replace(/(\d)-(\d)/, '$1.$2')}-${tier}`;
    const gateway = this.#lookUp(GATEWAY, resold);
    const rates = [this.#rates(listing, today, tier), gateway?.model.id === resold ? gateway.model_price : undefined];
    const rate = rates.map(outputRate).find((rate) => rate !== undefined && rate !== standard);
    return rate && standard ? rate / standard : USUAL_FACTORS[tier];
  }

  #rates({ providerId, id }: Listing, timestamp: Date, tier?: ServiceTier): ModelPrice | undefined {
    const priceContext = tier && { [tier === 'batch' ? 'processing' : 'service_tier']: tier };
    return this.catalog.calcPrice({}, id, { providerId, timestamp, priceContext })?.model_price;
  }

  #lookUp(providerId: string | undefined, id: string): PriceCalculation | undefined {
    const found = this.catalog.calcPrice({}, id, { providerId });
    return found?.model_price.input_mtok === undefined ? undefined : found;
  }
}

function periodOf({ prices, price_variants = [] }: ModelInfo): number {
  const conditional = [...(Array.isArray(prices) ? prices : []), ...price_variants];
  return conditional.some(({ constraint }) => constraint?.type === 'time_of_date') ? PRICE_PERIOD_MS : DAY_MS;
}

function remembered<Value>(known: Map<string, Value>, key: string, find: () => Value): Value {
  if (known.has(key)) return known.get(key) as Value;
  if (known.size >= MAX_REMEMBERED) known.clear();
  const value = find();
  known.set(key, value);
  return value;
}
