import { pathToFileURL } from 'node:url';
import type { Address } from './reporter.js';

/**
 * The text of a module that starts a built plugin with the harness's input and aac's address. The space after `import`
 * keeps the build from taking this text for a call of its own.
 */
export function loaderOf(plugin: string, address: Address): string {
  return `// Written by \`aac install\`; \`aac uninstall\` removes it. Without aac's package it does nothing.
export default async function aac(input) {
  const plugin = await import (${JSON.stringify(pathToFileURL(plugin).href)}).catch(() => undefined);
  return plugin?.default(input, ${JSON.stringify(address)}) ?? {};
}
`;
}
