import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { SetupError } from '../../system/setup-error.js';
import { type Catalog, loadCatalog } from './catalog/catalog.js';
import { readDocument } from './documents.js';
import { type Manifest, manifestSchema } from './schemas.js';

export interface CatalogChoice {
  /** Named on the command line. */
  given?: string;
  /** From the settings. The manifest's own path comes before it. */
  configured?: string;
}

export async function openStack(
  path: string,
  choice: CatalogChoice,
): Promise<{ manifest: Manifest; catalog: Catalog }> {
  const manifest = readManifest(path);
  const own = manifest.catalog.path && resolve(dirname(path), manifest.catalog.path);
  const catalog = choice.given ?? (own && (existsSync(own) || !choice.configured) ? own : choice.configured);
  if (!catalog) throw new SetupError(`${path} does not say where its catalog is; add --catalog PATH`);
  return { manifest, catalog: await loadCatalog(catalog) };
}

export function readManifest(path: string): Manifest {
  if (!existsSync(path)) throw new SetupError(`there is no ${path}; create it with \`aac stack init\``);
  return readDocument(path, manifestSchema);
}
