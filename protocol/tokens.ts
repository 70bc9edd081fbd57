/** `input`, `cache_read`, `cache_write` and `output` are disjoint. The other two are parts of those. */
export interface Tokens {
  input: number;
  cache_read: number;
  cache_write: number;
  /** The part of `cache_write` that is kept for an hour, at a higher price. */
  cache_write_1h: number;
  output: number;
  /** The part of `output` spent on reasoning. */
  reasoning: number;
}

export function toTokens(counts: Partial<Tokens> = {}): Tokens {
  return {
    input: counts.input ?? 0,
    cache_read: counts.cache_read ?? 0,
    cache_write: counts.cache_write ?? 0,
    cache_write_1h: counts.cache_write_1h ?? 0,
    output: counts.output ?? 0,
    reasoning: counts.reasoning ?? 0,
  };
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return combine(a, b, (x, y) => x + y);
}

/** How much each bucket grew from `before` to `after`; never negative. */
export function tokenGrowth(before: Tokens, after: Tokens): Tokens {
  return combine(before, after, (x, y) => Math.max(0, y - x));
}

export function totalTokens(tokens: Tokens): number {
  return promptTokens(tokens) + tokens.output;
}

/** All that the model read, cached or not. */
export function promptTokens(tokens: Tokens): number {
  return tokens.input + tokens.cache_read + tokens.cache_write;
}

function combine(a: Tokens, b: Tokens, operation: (x: number, y: number) => number): Tokens {
  return {
    input: operation(a.input, b.input),
    cache_read: operation(a.cache_read, b.cache_read),
    cache_write: operation(a.cache_write, b.cache_write),
    cache_write_1h: operation(a.cache_write_1h, b.cache_write_1h),
    output: operation(a.output, b.output),
    reasoning: operation(a.reasoning, b.reasoning),
  };
}
