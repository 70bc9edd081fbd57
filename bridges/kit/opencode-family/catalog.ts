import { asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { Fork } from './fork.js';
import type { ModelChoice } from './reports.js';

/** The models that this OpenCode can use. While it is empty, a rung is taken at its word. */
export class Catalog {
  private models: JsonObject[] = [];

  constructor(private readonly fork: Fork) {}

  learn(models: unknown): void {
    this.models = asObjects(models);
  }

  /** What to ask OpenCode for, or why it cannot run this rung. A rung may leave out its provider. */
  choose(rung: string, current?: ModelChoice): ModelChoice | { problem: string } {
    const { model, effort } = parseRung(rung);
    if (this.models.length === 0 && model.includes('/')) return { model, variant: effort };
    const entry = this.find(model, current?.model);
    const { title, name } = this.fork;
    if (!entry) return { problem: `${title} offers no model ${model}; see "${name} models"` };
    const offers = (variant: string | undefined): boolean =>
      Array.isArray(entry.variants) && entry.variants.includes(variant);
    if (effort && !offers(effort)) return { problem: `${title} offers no variant ${effort} of ${entry.id}` };
    return { model: String(entry.id), variant: effort ?? (offers(current?.variant) ? current?.variant : undefined) };
  }

  /** A bare name that several providers have means the one in use, since another may bill a different account. */
  private find(model: string, current = ''): JsonObject | undefined {
    const named = (id: string): JsonObject | undefined => this.models.find((entry) => entry.id === id);
    const others = this.models.filter((entry) => asString(entry.id)?.replace(/^[^/]*\//, '') === model);
    return named(model) ?? named(`${current.split('/')[0]}/${model}`) ?? (others.length === 1 ? others[0] : undefined);
  }
}
