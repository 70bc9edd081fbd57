import type { Price } from '../../../protocol/capabilities.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { ListedPrice } from '../../controller/cost.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { NATIVE } from '../ladder/rungs.js';
import type { RungSpec } from '../spec.js';

export interface RungPrice {
  price: Price;
  /** The model whose list price stands in for an unknown one. */
  standIn?: string;
}

/** A rung's price before it has run. `reported` is a price that a run has learned. */
export function priceForEstimates(prices: PriceSources, rung: RungSpec, reported?: ListedPrice): RungPrice | undefined {
  if (rung.model === undefined) return undefined;
  const { model } = parseRung(rung.model);
  // A harness's short name, such as `sonnet`, is a family of its own vendor's.
  const name = rung.bridge === NATIVE || /[\d/]/.test(model) ? model : `${rung.bridge}-${model}`;
  const price: ListedPrice | undefined =
    prices.configured.get(model) ?? reported ?? prices.catalog(model) ?? prices.catalog(name);
  return price && { price, standIn: price.stand_in };
}
