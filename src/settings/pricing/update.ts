import { mkdirSync } from 'node:fs';
import { type Provider, REMOTE_DATA_JSON_URL, waitForUpdate } from '@pydantic/genai-prices';
import * as z from 'zod';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { INPUT_LIMITS } from '../../system/text/input-limits.js';
import { readStreamText, readText } from '../../system/text/read-text.js';
import { writeAtomically } from '../../system/write-atomically.js';
import { loadCatalog, updateFile, useProviders } from './catalog.js';

const PATIENCE_MS = 30_000;

// Only what aac reads is kept, because the library complains on stderr of any rate that is newer than itself.
const amount = z.number().min(0);
const rate = z.union([amount, z.object({ base: amount, tiers: z.array(z.object({ start: amount, price: amount })) })]);
const rates = z
  .object({
    input_mtok: rate,
    output_mtok: rate,
    cache_read_mtok: rate,
    cache_write_mtok: rate,
    cache_write_1h_mtok: rate,
  })
  .partial();
const match = z.looseObject({});
const conditional = z.object({ constraint: match.optional(), prices: rates });
const model = z.object({
  id: z.string(),
  match,
  deprecated: z.boolean().optional(),
  prices: z.union([z.array(conditional).min(1), rates]),
  price_variants: z.array(conditional.extend({ when: match })).optional(),
});
const provider = z.object({
  id: z.string(),
  model_match: match.optional(),
  provider_match: match.optional(),
  fallback_model_providers: z.array(z.string()).optional(),
  models: z.array(model),
});

/** Fetches or reads a catalog in the library's format, and keeps it for every later command. A bad one changes nothing. */
export async function updateCatalog(home: string, given?: string): Promise<{ source: string; models: number }> {
  const source = given || REMOTE_DATA_JSON_URL;
  const text = /^https?:\/\//i.test(source)
    ? await download(source)
    : readText(source, '--update', INPUT_LIMITS.priceCatalog);
  const shipped = (await waitForUpdate()) ?? [];
  let updated: Provider[];
  let providers: Provider[];
  try {
    updated = z.array(provider).min(1).parse(JSON.parse(text)) as Provider[];
    // The library replaces its whole catalog, so a provider that the update lacks is named too, and keeps its prices.
    const others = shipped.filter(({ id }) => !updated.some((other) => other.id === id));
    providers = [...updated, ...others.map(({ id }) => ({ id, models: [] }) as unknown as Provider)];
    tryOut(providers);
  } catch (cause) {
    const [issue] = cause instanceof z.ZodError ? cause.issues : [];
    const why = issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(cause);
    throw new SetupError(`${source} is not a catalog of genai-prices (${why}); the prices are unchanged`, { cause });
  }
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeAtomically(updateFile(home), JSON.stringify(providers));
  return { source, models: updated.reduce((sum, { models }) => sum + models.length, 0) };
}

async function download(url: string): Promise<string> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response.body ? await readStreamText(response.body, url, INPUT_LIMITS.priceCatalog) : '';
  } catch (cause) {
    const why = messageOf((cause as Error).cause ?? cause);
    throw new SetupError(`cannot fetch ${url}: ${why}; the prices are unchanged`, { cause });
  }
}

/** The library finds a bad rule or rate only when it comes to use it, which must not be in the middle of a run. */
function tryOut(providers: readonly Provider[]): void {
  const { catalog } = loadCatalog(undefined);
  useProviders(catalog, providers);
  catalog.findProvider({ modelId: ' ' });
  catalog.findProvider({ providerId: ' ' });
  for (const { id: providerId, models } of providers) {
    for (const { id } of [...models, { id: ' ' }]) catalog.calcPrice({}, id, { providerId });
  }
}
