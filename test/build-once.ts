import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE_FOLDERS = ['src', 'bridges', 'protocol', 'scripts'];
/** Any other build empties dist, and so removes it. */
const STAMP = 'dist/.built-from';

/** Tests spawn the built command, so it must match the source. */
export default function buildOnce() {
  const sources = digestOfSources();
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return;
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
  writeFileSync(STAMP, sources);
}

function digestOfSources() {
  const paths = SOURCE_FOLDERS.flatMap((top) => readdirSync(top, { recursive: true }).map((path) => join(top, path)));
  const versions = [...paths, 'package.json', 'package-lock.json'].map((path) => [path, statSync(path).ctimeMs]);
  return hash('sha256', JSON.stringify([process.version, versions]));
}
