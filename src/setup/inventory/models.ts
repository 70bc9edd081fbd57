import type { Tier } from '../../../protocol/actions.js';
import type { ModelOffer, Price } from '../../../protocol/capabilities.js';
import { parseRung } from '../../../protocol/rungs.js';
import { buildLadder } from '../../controller/ladder.js';
import { controllerConfig, priceSources } from '../../runs/context.js';
import type { LoadedSettings } from '../../settings/loaded.js';
import type { Database } from '../../store/database.js';
import { latestEvents, seenModels } from './seen.js';

export interface KnownModel {
  id: string;
  /** Only a rung has one. */
  tier: Tier | null;
  /** `ladder`, `fallback`, `prices`, or the agents that offered or used it. */
  sources: string[];
  price: Price | null;
  price_source: 'settings' | 'agent' | 'catalog' | 'stand-in' | null;
  /** The listed model whose price it has, for lack of its own. */
  stand_in?: string;
}

/** The ladder, then the other models in the settings, then those of recent runs. */
export function knownModels(
  { settings, home }: Pick<LoadedSettings, 'settings' | 'home'>,
  db: Database,
  ladder: readonly string[] = [],
): KnownModel[] {
  const config = controllerConfig(settings, { ladder }, {});
  const { configured, catalog } = priceSources(settings, home);
  const hellos = latestEvents(db, 'hello');
  const aliases = new Map(hellos.flatMap(({ event }) => Object.entries(event.aliases ?? {})));
  const priceOf = ({ id, price: offered }: ModelOffer): Pick<KnownModel, 'price' | 'price_source' | 'stand_in'> => {
    const short = parseRung(id).model;
    const full = aliases.get(short) ?? short;
    const own = configured.get(id) ?? configured.get(short) ?? configured.get(full);
    const given = own ?? offered;
    if (given) return { price: given, price_source: own ? 'settings' : 'agent' };
    const listed = catalog(full);
    if (listed === undefined) return { price: null, price_source: null };
    const { stand_in, ...price } = listed;
    return { price, price_source: stand_in ? 'stand-in' : 'catalog', stand_in };
  };

  const known = new Map<string, KnownModel>();
  const add = (source: string, model: ModelOffer): void => {
    const entry = known.get(model.id) ?? { id: model.id, tier: model.tier ?? null, sources: [], ...priceOf(model) };
    known.set(model.id, { ...entry, sources: [...new Set([...entry.sources, source])] });
  };
  for (const rung of buildLadder(config)) add('ladder', rung);
  for (const id of config.fallback_models) add('fallback', { id });
  for (const id of Object.keys(settings.prices)) add('prices', { id });
  for (const { agent, event } of hellos) for (const model of event.models ?? []) add(agent, model);
  for (const { agent, model } of seenModels(db)) add(agent, { id: model });
  return [...known.values()];
}
