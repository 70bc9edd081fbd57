import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';
import { isObject, type JsonObject } from '../../protocol/json.js';
import { SetupError } from '../errors/setup-error.js';
import { parseOrExplain } from './explain-issue.js';
import { dataFolder } from './home.js';
import { type Settings, settingsSchema } from './schema.js';
import { findProjectFile, readSettingsFile, SETTINGS_FILE, type SettingsFile } from './settings-file.js';
import { isModulePath, isTrusted, keysNeedingTrust, valueAt } from './trust.js';

export interface LoadedSettings {
  settings: Settings;
  /** The data folder. */
  home: string;
  user?: SettingsFile;
  project?: SettingsFile;
  /** Keys of the project's file that are ignored until it is trusted. */
  withheld: string[];
}

export interface SettingsPlace {
  cwd: string;
  env: Environment;
  /** The digest of a project file to trust for this command alone. */
  trust?: string;
}

/** The project's `aac.yaml` over the one in the data folder. Mappings merge; lists and values replace. */
export async function loadSettings({ cwd, env, trust }: SettingsPlace): Promise<LoadedSettings> {
  const home = dataFolder(env);
  const userPath = join(home, SETTINGS_FILE);
  const projectPath = findProjectFile(cwd);
  const user = existsSync(userPath) ? await readSettingsFile(userPath) : undefined;
  const project = projectPath && projectPath !== userPath ? await readSettingsFile(projectPath) : undefined;
  if (project && trust !== undefined && trust !== project.digest) {
    throw new SetupError(`--trust ${trust}: ${project.path} has changed; review it with \`aac trust --show\``);
  }
  const withheld =
    project && trust === undefined && !isTrusted(home, project) ? keysNeedingTrust(project, user?.parsed) : [];
  const merged = merge(user?.written ?? {}, project?.written ?? {}, withheld);
  const settings = parseOrExplain(settingsSchema, merged, project?.path ?? userPath);
  const loaded = { settings, home, user, project, withheld };
  const { policy } = settings.controller;
  if (isModulePath(policy)) settings.controller.policy = resolve(folderOf(loaded, 'controller.policy'), policy);
  return loaded;
}

/** The folder of the file that set a key. Relative paths in its value start there. */
export function folderOf({ home, project, withheld }: LoadedSettings, key: string): string {
  const isProjects = project && valueAt(project.written, key) !== undefined && !withheld.includes(key);
  return isProjects ? dirname(project.path) : home;
}

export { withheldNotice } from './withheld.js';

function merge(base: JsonObject, over: JsonObject, withheld: readonly string[], prefix = ''): JsonObject {
  const taken = Object.entries(over)
    .filter(([key]) => !withheld.includes(prefix + key))
    .map(([key, value]) => {
      // An entry of a section, such as one agent or one price, is replaced whole.
      const isSection = prefix === '' && isObject(value);
      return [key, isSection ? merge(isObject(base[key]) ? base[key] : {}, value, withheld, `${key}.`) : value];
    });
  return { ...base, ...Object.fromEntries(taken) };
}
