import type * as Catalog from '@pydantic/genai-prices';
import type { Price } from '../../../protocol/capabilities.js';
import { loadCached } from '../../system/package/load-cached.js';
import type * as Bundle from './price-catalog.cached.js';

type Rate = Catalog.ModelPrice['input_mtok'];

let catalog: typeof Bundle | undefined;

/** A model's list price, from the catalog that ships with the package. Nothing is fetched. */
export function catalogPrice(model: string): Price | undefined {
  // Loading takes tens of milliseconds, which a run that needs no price should not pay.
  catalog ??= loadCached<typeof Bundle>('price-catalog');
  const slash = model.indexOf('/');
  const providerId = slash > 0 ? model.slice(0, slash) : undefined;
  const lookUp = (id: string, options?: { providerId?: string }): Catalog.ModelPrice | undefined =>
    catalog?.calcPrice({}, id, options)?.model_price;
  const rates =
    (providerId === undefined ? undefined : lookUp(model.slice(slash + 1), { providerId })) ??
    lookUp(model) ??
    lookUp(model.slice(model.lastIndexOf('/') + 1));
  return rates?.input_mtok === undefined ? undefined : toPrice(rates);
}

function toPrice(rates: Catalog.ModelPrice): Price {
  const at = (prompt: number): Price => ({
    input: rateAt(rates.input_mtok, prompt) ?? 0,
    output: rateAt(rates.output_mtok, prompt) ?? 0,
    cache_read: rateAt(rates.cache_read_mtok, prompt),
    cache_write: rateAt(rates.cache_write_mtok, prompt),
    cache_write_1h: rateAt(rates.cache_write_1h_mtok, prompt),
  });
  const starts = [rates.input_mtok, rates.output_mtok].flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map((tier) => tier.start) : [],
  );
  const long_context = [...new Set(starts)].map((above) => ({ above, ...at(above + 1) }));
  return long_context.length > 0 ? { ...at(0), long_context } : at(0);
}

function rateAt(rate: Rate, prompt: number): number | undefined {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast((tier) => prompt > tier.start)?.price ?? rate.base;
}
