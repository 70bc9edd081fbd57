import { dirname } from 'node:path';
import { valueAt } from '../../protocol/json.js';
import type { Settings } from './schema.js';
import type { SettingsFile } from './settings-file.js';

export interface LoadedSettings {
  settings: Settings;
  /** The data folder. */
  home: string;
  user?: SettingsFile;
  project?: SettingsFile;
  /** Keys of the project's file that are ignored until it is trusted. */
  withheld: string[];
}

/** The folder of the file that set a key. Relative paths in its value start there. */
export function folderOf({ home, project, withheld }: LoadedSettings, key: string): string {
  const isProjects = project && valueAt(project.written, key.split('.')) !== undefined && !withheld.includes(key);
  return isProjects ? dirname(project.path) : home;
}

export function isModulePath(policy: string): boolean {
  return /[./\\]/.test(policy);
}
