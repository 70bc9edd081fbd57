import type { Price } from '../../protocol/capabilities.js';
import { promptTokens, type Tokens, toTokens } from '../../protocol/tokens.js';

const PER_MILLION = 1e-6;
const MS_IN_AN_HOUR = 3_600_000;
/** Stands in for a request until the conversation has made one. */
const TYPICAL_REQUEST = toTokens({ input: 10_000, output: 500 });

export type ListedPrice = Price & {
  /** The listed model whose price this is, when the model itself has none. */
  stand_in?: string;
};

/** The price of one request, at the long-context rates if its prompt reaches them. */
export function requestCost(tokens: Tokens, price: Price): number {
  return baseCost(tokens, ratesAt(price, promptTokens(tokens)));
}

export function ratesAt(price: Price, prompt: number): Price {
  return price.long_context?.filter((tier) => prompt > tier.above).sort((a, b) => b.above - a.above)[0] ?? price;
}

/** The price at the base rates. It is for sums of requests, which say nothing of any one prompt's length. */
export function baseCost(tokens: Tokens, price: Price): number {
  const keptAnHour = Math.min(tokens.cache_write_1h, tokens.cache_write);
  return (
    (tokens.input * price.input +
      tokens.cache_read * (price.cache_read ?? price.input) +
      (tokens.cache_write - keptAnHour) * (price.cache_write ?? price.input) +
      keptAnHour * (price.cache_write_1h ?? 2 * price.input) +
      tokens.output * price.output) *
    PER_MILLION
  );
}

/** The next request on a model whose cache holds the conversation. */
export function warmStepCost(last: Tokens | undefined, price: Price): number {
  if (last === undefined) return requestCost(TYPICAL_REQUEST, price);
  return requestCost(toTokens({ cache_read: promptTokens(last), output: last.output }), price);
}

/** The next request on a model that has to read the whole conversation anew. */
export function coldStepCost(last: Tokens | undefined, price: Price): number {
  if (last === undefined) return requestCost(TYPICAL_REQUEST, price);
  return requestCost(toTokens({ cache_write: promptTokens(last), output: last.output }), price);
}

export function textCost(text: string, price: Price): number {
  const charactersInAToken = 4;
  return baseCost(toTokens({ input: Math.ceil(text.length / charactersInAToken) }), price);
}

/** What aac's own time costs. */
export function timeCost(ms: number, hourlyRateUsd: number): number {
  return (ms / MS_IN_AN_HOUR) * hourlyRateUsd;
}
