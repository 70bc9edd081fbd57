import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** In each adapter's folder: a module that re-exports the bridge, so that Node resolves a package by its own rules. */
export const ENTRY_FILE = 'entry.mjs';
/** Beside it: the path or package that the user named. */
export const SOURCE_FILE = 'source';

export function adaptersFolder(home: string): string {
  return join(home, 'adapters');
}

/** Every run asks this, so with none installed it costs one system call. A name with a dot is an install under way. */
export function installedNames(home: string): string[] {
  const folder = adaptersFolder(home);
  if (!existsSync(`${folder}/`)) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort();
}
