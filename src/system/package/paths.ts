import { fileURLToPath } from 'node:url';

export const VERSION: string = typeof AAC_BUILT_VERSION === 'string' ? AAC_BUILT_VERSION : 'unbuilt';

/** A file of the installed package, such as `dist/store-worker.js`. */
export function packageFile(path: string): string {
  const root = typeof AAC_BUILT_VERSION === 'string' ? '../' : '../../../';
  return fileURLToPath(new URL(root + path, import.meta.url));
}
