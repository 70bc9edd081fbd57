// Bundles the dashboard's page, with every library and asset that it needs, into dist/dashboard/.
import { build } from 'esbuild';

const source = 'src/endpoints/dashboard/ui';

await build({
  entryPoints: [
    { in: `${source}/main.tsx`, out: 'app' },
    { in: `${source}/styles/index.css`, out: 'app' },
    { in: `${source}/index.html`, out: 'index' },
    { in: `${source}/icon.svg`, out: 'icon' },
  ],
  outdir: 'dist/dashboard',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  format: 'esm',
  target: ['chrome111', 'firefox115', 'safari16.4'],
  jsx: 'automatic',
  minify: true,
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
});
