import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { asObject, asObjects, type JsonObject, parseObject, valueAt } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { readProviders } from './settings.js';

const PLUGINS = 'plugins';

/** Cline takes no plugin on its command line. So it gets a home that links to the user's own, with one more plugin. */
export function createOverlay(userHome: string, home: string, plugin: string): void {
  const folder = join(home, PLUGINS, 'aac');
  mkdirSync(folder, { recursive: true });
  for (const name of existsSync(userHome) ? readdirSync(userHome) : []) {
    const isFolder = statSync(join(userHome, name), { throwIfNoEntry: false })?.isDirectory();
    if (isFolder && name !== PLUGINS) symlinkSync(join(userHome, name), join(home, name), 'junction');
  }
  copyFileSync(plugin, join(folder, 'aac.js'));
  // The search for plugins follows no link, and a plugin that the user has switched off is known by its real path.
  const paths = [...pluginsIn(join(userHome, PLUGINS)), 'aac.js'];
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', cline: { plugins: [{ paths }] } }));
}

/**
 * Cline saves `--model` and `--provider` as the user's choice, so it gets a copy of the file to save them in. The
 * function that this gives passes back a login that Cline has renewed there, since the old one may no longer work.
 */
export function lendProviders(real: string, copy: string): () => void {
  if (existsSync(real)) copyFileSync(real, copy);
  let lent = readProviders(copy);
  return () => {
    const [before, now] = [lent, readProviders(copy)];
    const loginOf = (file: JsonObject | undefined, name: string): unknown => settingsOf(file, name)?.auth;
    const renewed = Object.keys(asObject(now?.providers) ?? {}).filter(
      (name) => loginOf(now, name) && !isDeepStrictEqual(loginOf(now, name), loginOf(before, name)),
    );
    const saved = renewed.length > 0 ? readProviders(real) : undefined;
    if (saved === undefined) return;
    lent = now;
    for (const name of renewed) Object.assign(settingsOf(saved, name) ?? {}, { auth: loginOf(now, name) });
    writeFileAtomic.sync(real, `${JSON.stringify(saved, null, 2)}\n`);
  };
}

function settingsOf(file: JsonObject | undefined, provider: string): JsonObject | undefined {
  return asObject(valueAt(file, ['providers', provider, 'settings']));
}

/** The files that Cline would load from a folder: those that a package declares, and else every script. */
function pluginsIn(folder: string): string[] {
  if (!existsSync(folder) || existsSync(join(folder, 'plugin.json'))) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (!entry.isDirectory()) return entry.isFile() && /\.[jt]s$/.test(path) ? [path] : [];
    const manifest = readHarnessSettings(join(path, 'package.json'), parseObject);
    const declared = asObjects(valueAt(manifest, ['cline', 'plugins'])).flatMap(({ paths }) => paths ?? []);
    return declared.length > 0 ? declared.map((file) => resolve(path, String(file))) : pluginsIn(path);
  });
}
