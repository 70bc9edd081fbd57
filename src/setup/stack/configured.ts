import { resolve } from 'node:path';
import { folderOf, type LoadedSettings } from '../../settings/loaded.js';

/** The path in `stack.catalog`, from the folder of the file that set it. */
export function configuredCatalog(loaded: LoadedSettings): string | undefined {
  const { catalog } = loaded.settings.stack;
  return catalog && resolve(folderOf(loaded, 'stack.catalog'), catalog);
}
