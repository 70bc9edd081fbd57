import { asCount, asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { type Tokens, toTokens, totalTokens } from '../../protocol/tokens.js';
import type { Dialect } from './dialects.js';

export interface ModelUsage {
  model: string | undefined;
  tokens: Tokens;
}

/** The tokens in a prompt's result, by model. Empty when it has none. */
export function turnUsage(result: JsonObject, dialect: Dialect, model: string | undefined): ModelUsage[] {
  const tokens = disjointTokens(asObject(result.usage) ?? {}, dialect);
  if (totalTokens(tokens) === 0) return [];
  const shares = asObjects(asObject(asObject(result._meta)?.quota)?.model_usage);
  return shares.length === 0 ? [{ model, tokens }] : splitByModel(tokens, shares);
}

/** Agents disagree on whether the input includes the cache, and the output the thoughts. Their total tells which. */
function disjointTokens(usage: JsonObject, dialect: Dialect): Tokens {
  const input = asCount(usage.inputTokens);
  const output = asCount(usage.outputTokens);
  const thoughts = asCount(usage.thoughtTokens);
  const read = asCount(usage.cachedReadTokens);
  const write = asCount(usage.cachedWriteTokens);
  const cached = read + write;
  const rest = asCount(usage.totalTokens) - input - output;
  const includesCache = cached <= input && rest !== cached && (rest === 0 || rest === thoughts);
  const includesThoughts = !dialect.omitsThoughts && thoughts <= output && (rest === 0 || rest === cached);
  return toTokens({
    input: includesCache ? input - cached : input,
    cache_read: read,
    cache_write: write,
    output: includesThoughts ? output : asCount(output + thoughts),
    reasoning: thoughts,
  });
}

/** Only prompt and visible output are given by model, so the cache and the thoughts are shared out in proportion. */
function splitByModel(tokens: Tokens, shares: JsonObject[]): ModelUsage[] {
  const weights = (key: string): number[] => shares.map((share) => asCount(asObject(share.token_count)?.[key]));
  const [prompts, outputs] = [weights('input_tokens'), weights('output_tokens')];
  const input = apportion(tokens.input, prompts);
  const read = apportion(tokens.cache_read, prompts);
  const write = apportion(tokens.cache_write, prompts);
  const visible = apportion(Math.max(0, tokens.output - tokens.reasoning), outputs);
  const reasoning = apportion(tokens.reasoning, outputs);
  return shares.map((share, index) => ({
    model: asString(share.model),
    tokens: toTokens({
      input: input[index],
      cache_read: read[index],
      cache_write: write[index],
      output: (visible[index] ?? 0) + (reasoning[index] ?? 0),
      reasoning: reasoning[index],
    }),
  }));
}

/** Whole numbers in proportion to the weights, which add up to the amount exactly. */
function apportion(amount: number, weights: number[]): number[] {
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  let left = amount;
  return weights.map((weight) => {
    const part = weightLeft === 0 ? left : Math.round(left * (weight / weightLeft));
    weightLeft -= weight;
    left -= part;
    return part;
  });
}
