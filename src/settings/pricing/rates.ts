import type { ModelPrice } from '@pydantic/genai-prices';
import type { Price } from '../../../protocol/capabilities.js';

type Rate = ModelPrice['input_mtok'];

/** The catalog's rates as a price, times a factor. */
export function toPrice(rates: ModelPrice, factor = 1): Price {
  const at = (prompt: number): Price => {
    const scaled = (rate: Rate): number | undefined =>
      rate === undefined ? undefined : Number((rateAt(rate, prompt) * factor).toPrecision(12));
    return {
      input: scaled(rates.input_mtok) ?? 0,
      output: scaled(rates.output_mtok) ?? 0,
      cache_read: scaled(rates.cache_read_mtok),
      cache_write: scaled(rates.cache_write_mtok),
      cache_write_1h: scaled(rates.cache_write_1h_mtok),
    };
  };
  const starts = [rates.input_mtok, rates.output_mtok].flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map((tier) => tier.start) : [],
  );
  const long_context = [...new Set(starts)].map((above) => ({ above, ...at(above + 1) }));
  return long_context.length > 0 ? { ...at(0), long_context } : at(0);
}

/** What output costs after a short prompt. */
export function outputRate(rates: ModelPrice | undefined): number | undefined {
  return rates?.output_mtok === undefined ? undefined : rateAt(rates.output_mtok, 0);
}

function rateAt(rate: NonNullable<Rate>, prompt: number): number {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast((tier) => prompt > tier.start)?.price ?? rate.base;
}
