import { readFileSync } from 'node:fs';
import { fixture } from '../../support/aac.js';

/** The requests that the mock answered while a stream was recorded. */
export const truthOf = (name: string) => JSON.parse(readFileSync(fixture(`${name}.truth.json`), 'utf8')).requests;

/** Their usage in disjoint buckets, from either of the two provider formats. */
export function servedTokens(requests) {
  const sum = (read) => requests.reduce((total, { usage }) => total + (usage ? read(usage) : 0), 0);
  const cached = sum((u) => u.cachedContentTokenCount ?? u.prompt_tokens_details.cached_tokens);
  return {
    input: sum((u) => u.promptTokenCount ?? u.prompt_tokens) - cached,
    cache_read: cached,
    cache_write: 0,
    output: sum((u) => u.completion_tokens ?? u.candidatesTokenCount + u.thoughtsTokenCount),
    reasoning: sum((u) => u.thoughtsTokenCount ?? u.completion_tokens_details.reasoning_tokens),
  };
}
