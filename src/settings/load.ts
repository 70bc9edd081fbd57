import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';
import { packageFile } from '../system/package/paths.js';
import { checkoutOf } from '../system/repository.js';
import { dataFolder } from './home.js';
import type { LoadedSettings } from './loaded.js';

export const SETTINGS_FILE = 'aac.yaml';

export interface SettingsPlace {
  cwd: string;
  env: Environment;
  /** The digest of a project file to trust for this command alone. */
  trust?: string;
}

export async function loadSettings({ cwd, env, trust }: SettingsPlace): Promise<LoadedSettings> {
  const home = dataFolder(env);
  const [own, nearest] = [join(home, SETTINGS_FILE), findProjectFile(cwd)];
  const paths = { user: existsSync(own) ? own : undefined, project: nearest === own ? undefined : nearest };
  if (paths.user ?? paths.project) return (await import('./combine.js')).combineFiles(home, paths, trust);
  // The build keeps the schema's defaults, which spares a command with no settings the whole schema.
  return { settings: JSON.parse(readFileSync(packageFile('dist/default-settings.json'), 'utf8')), home, withheld: [] };
}

/** The nearest `aac.yaml` in this folder or above it, within the repository. */
export function findProjectFile(folder: string): string | undefined {
  const top = checkoutOf(folder) ?? folder;
  for (let current = folder; ; current = dirname(current)) {
    const path = join(current, SETTINGS_FILE);
    if (existsSync(path)) return path;
    if (current === top) return undefined;
  }
}
