import { dirname, resolve } from 'node:path';
import { HARNESS_BRIDGES } from '../../../../bridges/index.js';
import type { Catalog } from '../../../setup/stack/catalog/catalog.js';
import { openStack } from '../../../setup/stack/manifest.js';
import { type Place, placeOf } from '../../../setup/stack/place.js';
import { MANIFEST_NAME, type Manifest } from '../../../setup/stack/schemas.js';
import { textFlag } from '../../flags.js';
import { JSON_OPTION } from '../../output.js';
import { CATALOG_OPTION, catalogInSettings } from './catalog-flags.js';

export const STACK_OPTIONS = {
  manifest: textFlag(`The manifest, in the project's folder [default: ${MANIFEST_NAME}]`),
  ...CATALOG_OPTION,
  ...JSON_OPTION,
};

export function placeFrom({ manifest = MANIFEST_NAME }: { manifest?: string }): Place {
  return placeOf(dirname(resolve(manifest)), process.env, HARNESS_BRIDGES);
}

export async function stackFrom(flags: { manifest?: string; catalog?: string }): Promise<[Manifest, Catalog, Place]> {
  const choice = { given: flags.catalog, configured: await catalogInSettings() };
  const { manifest, catalog } = await openStack(flags.manifest ?? MANIFEST_NAME, choice);
  return [manifest, catalog, placeFrom(flags)];
}
