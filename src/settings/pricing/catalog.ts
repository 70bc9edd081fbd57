import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Library from '@pydantic/genai-prices';
import { packageFile } from '../../system/package/paths.js';

export type Catalog = Pick<typeof Library, 'calcPrice' | 'findProvider' | 'updatePrices'>;

/** Where `aac models --update` keeps its prices. */
export function updateFile(home: string): string {
  return join(home, 'prices.json');
}

/** The list prices that ship with the package, under those of the last update. Nothing is fetched. */
export function loadCatalog(home: string | undefined): { catalog: Catalog; fault?: unknown } {
  // It is large, so it is loaded only when a price is needed.
  const catalog: Catalog = createRequire(packageFile('package.json'))('@pydantic/genai-prices');
  if (home === undefined || !existsSync(updateFile(home))) return { catalog };
  try {
    useProviders(catalog, JSON.parse(readFileSync(updateFile(home), 'utf8')));
    return { catalog };
  } catch (fault) {
    // The shipped prices still hold, and `aac doctor` names the fault.
    return { catalog, fault };
  }
}

/** A model that the update lacks keeps its shipped price, so that an old update hides nothing of a newer release. */
export function useProviders(catalog: Catalog, providers: readonly Library.Provider[]): void {
  const merged = providers.map((provider) => {
    const shipped = catalog.findProvider({ providerId: provider.id });
    if (shipped?.id !== provider.id) return provider;
    const updated = new Set(provider.models.map(({ id }) => id));
    const models = [...provider.models, ...shipped.models.filter(({ id }) => !updated.has(id))];
    return { ...shipped, ...provider, models };
  });
  catalog.updatePrices(({ setProviderData }) => setProviderData(merged));
}
