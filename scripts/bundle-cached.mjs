// Builds NAME.cached.ts into a bundle for `loadCached`: one function, whose compiled code V8 can keep.
import { writeFileSync } from 'node:fs';
import { init, parse } from 'es-module-lexer';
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
  await init;
  for (const { path, text } of outputFiles) {
    writeFileSync(path, path.endsWith('.cjs') ? asFunction(text) : text);
  }
}

function asFunction(code) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const cuts = [
    0,
    ...parse(code)[0]
      .filter((found) => found.d >= 0)
      .map((found) => found.ss),
  ];
  const withLentImport = cuts.map((cut, index) => code.slice(cut, cuts[index + 1])).join('__');
  const body = withLentImport.replace(/[\u0080-\uffff]/g, escaped);
  return `(function(module,require,__filename,__import){"use strict";${body}\n})`;
}
