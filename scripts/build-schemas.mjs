// Writes JSON Schema for the protocol and the settings into dist/schema/, and the default settings, from the zod schemas.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const bundle = resolve('dist/schema/source.mjs');
mkdirSync('dist/schema', { recursive: true });
await build({
  entryPoints: ['scripts/json-schemas.ts'],
  outfile: bundle,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  logLevel: 'warning',
});
const { DEFAULT_SETTINGS, JSON_SCHEMAS } = await import(pathToFileURL(bundle).href);
rmSync(bundle);
writeFileSync('dist/default-settings.json', JSON.stringify(DEFAULT_SETTINGS));
for (const [name, schema] of Object.entries(JSON_SCHEMAS)) {
  writeFileSync(`dist/schema/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
