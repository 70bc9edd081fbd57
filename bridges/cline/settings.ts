import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Host } from '../../protocol/bridge.js';
import { asString, type JsonObject, parseObject, valueAt } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { MODEL, PROVIDER, readCommand } from './command.js';

export interface Places {
  /** Rules, skills, hooks and plugins. */
  home: string;
  data: string;
  /** The file that holds each provider's model and login. */
  providers: string;
}

export function placesOf({ command, cwd, env }: Pick<Host, 'command' | 'cwd' | 'env'>): Places {
  const line = readCommand(command ?? []);
  const isolated = line.value('--data-dir');
  const home = resolve(cwd, line.value('--config') || env.CLINE_DIR || join(env.HOME || homedir(), '.cline'));
  const data = resolve(cwd, isolated || env.CLINE_DATA_DIR || join(home, 'data'));
  const named = isolated ? undefined : env.CLINE_PROVIDER_SETTINGS_PATH;
  return { home, data, providers: resolve(cwd, named || join(data, 'settings', 'providers.json')) };
}

export function readProviders(file: string): JsonObject | undefined {
  return readHarnessSettings(file, parseObject);
}

/** The model that a command will use. The stream names it only when the run is over. */
export function chosenModel(host: Host): string | undefined {
  const line = readCommand(host.command ?? []);
  if (line.isWrapper) return undefined;
  const saved = readProviders(placesOf(host).providers);
  const provider = line.value(...PROVIDER) ?? asString(saved?.lastUsedProvider) ?? 'cline';
  return line.value(...MODEL) ?? asString(valueAt(saved, ['providers', provider, 'settings', 'model']));
}
