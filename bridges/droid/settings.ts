import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment, Host } from '../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { homeOf } from '../kit/log-places.js';
import { readCommand } from './command.js';

export function factoryFolder(env: Environment): string {
  return join(env.FACTORY_HOME_OVERRIDE || homeOf(env), '.factory');
}

export function readSettings(file: string | undefined): JsonObject | undefined {
  return file === undefined ? undefined : asObject(readHarnessSettings(file, parse));
}

/** The file of settings that the user gave for this run alone. */
export function runSettingsFile({ command, cwd, env }: Host): string | undefined {
  const file = readCommand(command ?? []).value('--settings') || env.FACTORY_RUNTIME_SETTINGS_PATH;
  return file ? resolve(cwd, file) : undefined;
}

/** The provider's name for each of the user's own models, such as `custom:Kimi-0`. */
export function customModels(host: Host): Record<string, string> {
  return aliasesIn([join(factoryFolder(host.env), 'settings.json'), runSettingsFile(host)]);
}

export function aliasesIn(files: (string | undefined)[]): Record<string, string> {
  const models = files.flatMap((file) => asObjects(readSettings(file)?.customModels));
  const named = models.flatMap(({ id, model }) => (asString(model) ? [[id ?? `custom:${model}`, model]] : []));
  return Object.fromEntries(named);
}

/** The file in which Droid keeps a session's model and running total, below a folder that is named for the project. */
export function findSessionState(env: Environment, session: string): string | undefined {
  const root = join(factoryFolder(env), 'sessions');
  if (!existsSync(root) || !/^[\w-]+$/.test(session)) return undefined;
  return ['.', ...readdirSync(root)].map((folder) => join(root, folder, `${session}.settings.json`)).find(existsSync);
}
