import { TIERS, type Tier } from '../../protocol/actions.js';
import type { ModelOffer, Price } from '../../protocol/capabilities.js';
import { parseRung } from '../../protocol/rungs.js';
import type { ControllerConfig } from './config.js';
import type { Conversation, State } from './state.js';

export type Rung = ModelOffer & { tier: Tier };

/** The models to route between, cheapest first. What the agent advertises bounds what the settings can name. */
export function ladderOf(state: State): Rung[] {
  const advertised = state.offered.models?.length ? state.offered.models : undefined;
  const rungs = buildLadder(state.config, advertised);
  if (state.config.ladder.length > 0) return rungs;
  const rate = (rung: Rung): number | undefined => priceOf(state, rung.id)?.output;
  const allPriced = rungs.every((rung) => rate(rung) !== undefined);
  const byPrice = (a: Rung, b: Rung): number => (allPriced ? (rate(a) ?? 0) - (rate(b) ?? 0) : 0);
  return rungs.sort((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || byPrice(a, b));
}

export function buildLadder(config: ControllerConfig, advertised?: readonly ModelOffer[]): Rung[] {
  const described = (id: string): ModelOffer | undefined =>
    (advertised ?? config.models).find((model) => model.id === id || model.id === parseRung(id).model);
  const chosen = config.ladder.filter((id) => !advertised || described(id)).map((id) => ({ ...described(id), id }));
  const models = chosen.length > 0 ? chosen : (advertised ?? config.models);
  return models.map((model, index) => ({ ...model, tier: model.tier ?? tierAt(index, models.length) }));
}

/** Without a confirmed switch, the rung is told from the model's name: `haiku` is in `vendor-haiku-5`. */
export function currentRung(conversation: Conversation, ladder: readonly Rung[]): string | undefined {
  const { rung, model } = conversation;
  if (rung !== undefined || model === undefined) return rung;
  const exact = ladder.find(({ id }) => parseRung(id).model === model);
  return (exact ?? ladder.find(({ id }) => model.split(/[-/:]/).includes(parseRung(id).model)))?.id;
}

export function priceOf(state: State, rung: string): Price | undefined {
  return state.prices.get(rung) ?? state.prices.get(parseRung(rung).model);
}

function tierAt(index: number, count: number): Tier {
  if (index === 0) return 'small';
  return index === count - 1 && count > 2 ? 'frontier' : 'large';
}
