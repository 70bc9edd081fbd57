import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { packageFile } from './paths.js';

/**
 * Loads the bundle that was built from `NAME.cached.ts`, with the compiled code that the build kept for it.
 * Compiling is most of a short command's time. V8 ignores a cache from another version of Node, and compiles instead.
 */
export function loadCached<Exports>(name: string): Exports {
  const filename = packageFile(`dist/${name}.cjs`);
  const cache = packageFile(`dist/${name}.v8`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  if (process.env.AAC_KEEP_COMPILED_CODE) process.once('exit', () => writeFileSync(cache, script.createCachedData()));
  const module = { exports: {} };
  // Code from a cache cannot use `import()` itself, so it is lent this module's.
  script.runInThisContext()(module, createRequire(filename), filename, (specifier: string) => import(specifier));
  return module.exports as Exports;
}
