import { join, resolve } from 'node:path';
import type { Host } from '../../protocol/bridge.js';
import { asString, type JsonObject, parseObject } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import type { Invocation } from './command-line.js';

/** The model that this command starts on, in Claude Code's order of precedence, unless it is the built-in default. */
export function configuredModel(invocation: Invocation, host: Host): string | undefined {
  return invocation.value('--model') || host.env.ANTHROPIC_MODEL || asString(setting('model', invocation, host));
}

export function setting(key: string, invocation: Invocation, host: Host): unknown {
  return settingsLayers(invocation, host).find((settings) => settings?.[key] !== undefined)?.[key];
}

/** The one that wins comes first. */
export function settingsLayers(invocation: Invocation, { cwd, env }: Host): (JsonObject | undefined)[] {
  const home = env.HOME ?? env.USERPROFILE;
  const userFolder = env.CLAUDE_CONFIG_DIR ?? (home && join(home, '.claude'));
  const files = {
    local: join(cwd, '.claude', 'settings.local.json'),
    project: join(cwd, '.claude', 'settings.json'),
    user: userFolder && join(userFolder, 'settings.json'),
  };
  const sources = invocation.value('--setting-sources')?.split(',') ?? Object.keys(files);
  const given = invocation.value('--settings');
  return [
    given ? (parseObject(given) ?? readSettings(resolve(cwd, given))) : undefined,
    ...Object.entries(files).map(([source, file]) =>
      file && sources.includes(source) ? readSettings(file) : undefined,
    ),
  ];
}

export function readSettings(file: string): JsonObject | undefined {
  return readHarnessSettings(file, parseObject);
}
