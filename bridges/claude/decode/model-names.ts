import { type SpendByModel, sumByModel } from './spend.js';

/** The name of a total that covers all models. */
export const ALL_MODELS = '';

/**
 * Totals are kept under the model that was asked for (`claude-x[1m]`, a cloud's ID), and replies name the one that
 * answered (`claude-x-20250101`). Under two names the same tokens would count twice, so totals take the reply's name.
 * When a gateway's names cannot be paired, there is one total for all models.
 */
export class ModelNames {
  private readonly given = new Map<string, string>();
  private merged = false;

  rename(spend: SpendByModel, replied: readonly string[]): SpendByModel {
    const rows = [...spend].map(([model, row]) => [this.nameOf(model, replied), row] as const);
    const strayTotal = rows.some(([model]) => !replied.includes(model));
    const strayReply = replied.some((reply) => !rows.some(([model]) => model === reply));
    this.merged ||= strayTotal && strayReply;
    return sumByModel(this.merged ? rows.map(([, row]) => [ALL_MODELS, row]) : rows);
  }

  private nameOf(model: string, replied: readonly string[]): string {
    const name = replyName(model, replied);
    // What was reported under the earlier name cannot be moved.
    this.merged ||= (this.given.get(model) ?? name) !== name;
    if (!this.merged) this.given.set(model, name);
    return name;
  }
}

export function isSameModel(a: string, b: string): boolean {
  return family(a) === family(b);
}

export function withoutContextSize(model: string): string {
  return model.replace(/\[\w+\]$/, '');
}

function replyName(model: string, replied: readonly string[]): string {
  if (replied.includes(model)) return model;
  return replied.find((reply) => isSameModel(reply, model)) ?? withoutContextSize(model);
}

function family(model: string): string {
  const id = withoutContextSize(model);
  return id.slice(Math.max(0, id.indexOf('claude-'))).replace(/([-@]\d{8})?(-v\d+(:\d+)?)?$/, '');
}
