// Bundles the command and the library into dist/. With --types it also writes the declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { bundleCached } from './bundle-cached.mjs';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const sources = ['src', 'bridges'].flatMap((root) => readdirSync(root, { recursive: true }).map((f) => join(root, f)));
const entriesEndingIn = (suffix) =>
  Object.fromEntries(sources.filter((file) => file.endsWith(suffix)).map((file) => [basename(file, suffix), file]));

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
  // Large packages that few commands load stay in node_modules, and an agent's SDK is the user's own.
  external: ['@langchain/core', 'cli-progress', '@opentelemetry/*', 'pg', 'prom-client'],
  alias: { 'react-devtools-core': './scripts/empty-module.mjs' },
  mainFields: ['module', 'main'],
  define: { AAC_BUILT_VERSION: JSON.stringify(version), 'process.env.NODE_ENV': '"production"' },
};
const esm = {
  ...shared,
  format: 'esm',
  banner: {
    js: "import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);",
  },
};

const commonJs = {
  ...shared,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { ...shared.define, 'import.meta.url': '__moduleUrl' },
  banner: { js: "const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" },
};
const programs = entriesEndingIn('.entry.ts');

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([
  // NAME.entry.ts becomes the module dist/NAME.js. These share their common code with the library.
  build({
    ...esm,
    splitting: true,
    // Node prints the whole source line of an error that a user's program does not catch.
    lineLimit: 120,
    entryPoints: {
      index: 'src/index.ts',
      client: 'protocol/client.ts',
      'live-board': 'src/view/live-board.ts',
      ...programs,
    },
  }),
  // NAME.script.ts becomes dist/NAME.cjs: one CommonJS file is what Node starts fastest.
  build({ ...commonJs, entryPoints: entriesEndingIn('.script.ts') }),
  bundleCached({ ...commonJs, entryPoints: entriesEndingIn('.cached.ts') }),
  // NAME.plugin.ts becomes dist/NAME.mjs, one self-contained module that a harness loads.
  build({ ...shared, format: 'esm', outExtension: { '.js': '.mjs' }, entryPoints: entriesEndingIn('.plugin.ts') }),
]);
chmodSync('dist/aac.cjs', 0o755);

await import('./build-schemas.mjs');
await import('./build-dashboard.mjs');
await import('./build-code-cache.mjs');
if (process.argv.includes('--types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
    stdio: [0, 2, 2],
  });
}
