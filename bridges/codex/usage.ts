import type { ServiceTier } from '../../protocol/events.js';
import { asCount, asObject } from '../../protocol/json.js';
import { type Tokens, toTokens } from '../../protocol/tokens.js';

/** Codex counts cache reads and writes as part of the input; aac's buckets are disjoint. */
export function readTokens(value: unknown): Tokens | undefined {
  const usage = asObject(value);
  if (!usage) return undefined;
  const prompt = asCount(usage.input_tokens ?? usage.inputTokens);
  const read = Math.min(prompt, asCount(usage.cached_input_tokens ?? usage.cachedInputTokens));
  const written = Math.min(prompt - read, asCount(usage.cache_write_input_tokens ?? usage.cacheWriteInputTokens));
  const output = asCount(usage.output_tokens ?? usage.outputTokens);
  const reasoning = Math.min(output, asCount(usage.reasoning_output_tokens ?? usage.reasoningOutputTokens));
  return toTokens({ input: prompt - read - written, cache_read: read, cache_write: written, output, reasoning });
}

/** Codex calls its fast mode `priority` in a request, and `fast` in its settings. */
export function readTier(value: unknown): ServiceTier | undefined {
  return value === 'priority' || value === 'fast' || value === 'flex' ? value : undefined;
}
