import { asCount, asObject } from '../../protocol/json.js';
import { type Tokens, tokenGrowth, toTokens, totalTokens } from '../../protocol/tokens.js';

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

/**
 * Codex repeats a thread's running total after an interrupt, so only the growth is new spend. Without an earlier total,
 * or after the count began again, the last request is all that is known to be new.
 */
export function spendSince(previous: Tokens | undefined, total: Tokens, last: Tokens | undefined): Tokens | undefined {
  const continues = previous !== undefined && totalTokens(total) >= totalTokens(previous);
  const spend = continues ? tokenGrowth(previous, total) : (last ?? total);
  return totalTokens(spend) > 0 ? spend : undefined;
}

/** Names a request that has no ID, alike in the app server's stream, in the log and in a fork's copy of the log. */
export function requestAt(turn: string | undefined, total: Tokens): string | undefined {
  return turn === undefined ? undefined : `${turn}:${totalTokens(total)}`;
}
