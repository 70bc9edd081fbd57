import { resolve } from 'node:path';
import { isObject, type JsonObject } from '../../protocol/json.js';
import { SetupError } from '../system/setup-error.js';
import { parseOrExplain } from './explain-issue.js';
import { folderOf, isModulePath, type LoadedSettings } from './loaded.js';
import { settingsSchema } from './schema.js';
import { readSettingsFile } from './settings-file.js';
import { isTrusted, keysNeedingTrust } from './trust.js';

/** The project's `aac.yaml` over the one in the data folder. Mappings merge; lists and values replace. */
export function combineFiles(home: string, paths: { user?: string; project?: string }, trust?: string): LoadedSettings {
  const user = paths.user ? readSettingsFile(paths.user) : undefined;
  const project = paths.project ? readSettingsFile(paths.project) : undefined;
  if (project && trust !== undefined && trust !== project.digest) {
    throw new SetupError(`--trust ${trust}: ${project.path} has changed; review it with \`aac trust --show\``);
  }
  const withheld =
    project && trust === undefined && !isTrusted(home, project) ? keysNeedingTrust(project, user?.parsed) : [];
  const merged = merge(user?.written ?? {}, project?.written ?? {}, withheld);
  const settings = parseOrExplain(settingsSchema, merged, paths.project ?? paths.user ?? home);
  const loaded = { settings, home, user, project, withheld };
  const { policy } = settings.controller;
  if (isModulePath(policy)) settings.controller.policy = resolve(folderOf(loaded, 'controller.policy'), policy);
  return loaded;
}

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
