import type { EventOf } from '../../protocol/events.js';
import { asCount, asObject, type JsonObject } from '../../protocol/json.js';
import { addTokens, type Tokens, toTokens, totalTokens } from '../../protocol/tokens.js';

const MAX_MODELS = 64;

/** Gemini's prompt includes what was cached, and its visible output leaves out the thoughts. */
export function disjointTokens(prompt: unknown, cached: unknown, visible: unknown, thoughts: unknown): Tokens {
  return toTokens({
    input: Math.max(0, asCount(prompt) - asCount(cached)),
    cache_read: asCount(cached),
    output: asCount(asCount(visible) + asCount(thoughts)),
    reasoning: asCount(thoughts),
  });
}

/** The closing totals of a conversation's processes, each of which counts from zero. */
export class Totals {
  private readonly byModel = new Map<string | undefined, Tokens>();

  add(stats: JsonObject): void {
    const models = Object.entries(asObject(stats.models) ?? {});
    const rows = models.length > 0 ? models : [[undefined, stats] as const];
    for (const [model, counts] of rows) {
      const tokens = statsTokens(asObject(counts) ?? {});
      const key = this.byModel.size < MAX_MODELS ? model : undefined;
      if (totalTokens(tokens) > 0) this.byModel.set(key, addTokens(this.byModel.get(key) ?? toTokens(), tokens));
    }
  }

  /** Totals carry the provider's names. Where those differ from the names already metered, only the sum is safe. */
  events(metered: Iterable<string>): EventOf<'usage'>[] {
    const rows = [...this.byModel];
    if (rows.length === 0) return [];
    if (!this.byModel.has(undefined) && [...metered].every((model) => this.byModel.has(model))) {
      return rows.map(([model, tokens]) => totalEvent(model, tokens));
    }
    return [totalEvent(undefined, [...this.byModel.values()].reduce(addTokens))];
  }
}

function totalEvent(model: string | undefined, tokens: Tokens): EventOf<'usage'> {
  const possible = Object.entries(tokens).map(([bucket, count]) => [bucket, asCount(count)]);
  return { type: 'usage', scope: 'run', model, ...Object.fromEntries(possible) };
}

function statsTokens(counts: JsonObject): Tokens {
  const tokens = asObject(counts.tokens);
  if (tokens) return disjointTokens(tokens.prompt, tokens.cached, tokens.candidates, tokens.thoughts);
  // The stream has no field for thoughts: they are what the total has beyond the rest.
  const thoughts = asCount(counts.total_tokens) - asCount(counts.input_tokens) - asCount(counts.output_tokens);
  return disjointTokens(counts.input_tokens, counts.cached, counts.output_tokens, thoughts);
}
