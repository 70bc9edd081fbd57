import { createRequire } from 'node:module';
import type * as Catalog from '@pydantic/genai-prices';
import type { Price } from '../../../protocol/capabilities.js';
import { parseRung } from '../../../protocol/rungs.js';
import type { PriceSources } from '../../supervisor/loop/price-events.js';
import { NATIVE } from '../ladder/rungs.js';
import type { RungSpec } from '../spec.js';

export interface RungPrice {
  price: Price;
  /** The model whose list price stands in for an unknown one. */
  standIn?: string;
}

/**
 * A price for estimates, never for spend. The newest models are not in the catalog, and a harness's short names are in
 * none, so the latest listed version of the same family stands in. `reported` is a price that a run has learned.
 */
export async function priceForEstimates(
  prices: PriceSources,
  rung: RungSpec,
  reported?: Price,
): Promise<RungPrice | undefined> {
  if (rung.model === undefined) return undefined;
  const { model } = parseRung(rung.model);
  const known = prices.configured.get(model) ?? reported ?? prices.catalog(model);
  if (known || rung.bridge === NATIVE) return known && { price: known };

  const name = model.slice(model.lastIndexOf('/') + 1);
  const family = familyOf(/\d/.test(name) ? name : `${rung.bridge}-${name}`);
  const catalog = createRequire(import.meta.url)('@pydantic/genai-prices') as typeof Catalog;
  const listed = ((await catalog.waitForUpdate()) ?? []).flatMap(({ models }) => models.map(({ id }) => id));
  const latestFirst = listed
    .filter((id) => familyOf(id) === family)
    .sort((a, b) => versionOf(b).localeCompare(versionOf(a), 'en', { numeric: true }));
  for (const standIn of latestFirst) {
    const price = prices.catalog(standIn);
    if (price) return { price, standIn };
  }
  return undefined;
}

/** A name without its version. A size or a date is part of the family: `x-70b` says nothing of `x-8b`. */
function familyOf(id: string): string {
  return id
    .split(/[-.]/)
    .filter((part) => !/^\d{1,2}$/.test(part))
    .join('-');
}

function versionOf(id: string): string {
  return id.match(/\d+/g)?.join('-') ?? '';
}
