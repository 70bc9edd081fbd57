// Builds NAME.cached.ts into a bundle for `loadCached`: one function, whose compiled code V8 can keep.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** Ink awaits at its top level, which only a module may do, so the view stays one. */
const keepViewApart = {
  name: 'keep-view-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/live-board\.js$/ }, () => ({ path: './live-board.js', external: true })),
};

export async function bundleCached(options) {
  const { outputFiles } = await build({
    ...options,
    write: false,
    legalComments: 'external',
    plugins: [keepViewApart],
  });
  for (const { path, text } of outputFiles) {
    writeFileSync(path, path.endsWith('.cjs') ? asFunction(text) : text);
  }
}

function asFunction(code) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const body = code.replace(/(?<![\w$.])import\(/g, '__import(').replace(/[\u0080-\uffff]/g, escaped);
  return `(function(module,require,__filename,__import){"use strict";${body}\n})`;
}
