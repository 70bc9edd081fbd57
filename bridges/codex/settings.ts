import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import type { Host } from '../../protocol/bridge.js';
import { asObject, asString, type JsonObject } from '../../protocol/json.js';
import { readHarnessSettings } from '../kit/harness-settings.js';
import { codexHome } from './folders.js';
import type { Invocation } from './invocation.js';

/** The model that the command line names. */
export function pinnedModel(invocation: Invocation): string | undefined {
  return invocation.value('-m', '--model') ?? asString(overrides(invocation).get('model'));
}

/** Each key as the highest layer has it: command line, trusted project, profile, user. */
export function settingsOf(invocation: Invocation, { cwd, env }: Pick<Host, 'cwd' | 'env'>): JsonObject {
  const home = resolve(cwd, codexHome(env));
  const user = invocation.has('--ignore-user-config') ? {} : readToml(join(home, 'config.toml'));
  const profile = invocation.value('-p', '--profile') ?? asString(overrides(invocation).get('profile') ?? user.profile);
  const profileLayers = profile
    ? [readToml(join(home, `${profile}.config.toml`)), asObject(user.profiles)?.[profile]]
    : [];
  const folder = resolve(cwd, invocation.value('-C', '--cd') ?? '.');
  const layers = [Object.fromEntries(overrides(invocation)), ...projectLayers(folder, user), ...profileLayers, user];
  return Object.assign({}, ...layers.map(asObject).reverse());
}

/** The `-c key=value` options. As in Codex, a value that is not TOML is a string. */
export function overrides(invocation: Invocation): Map<string, unknown> {
  const pairs = invocation.values('-c', '--config').map((pair): [string, unknown] => {
    const [key = '', ...rest] = pair.split('=');
    const text = rest.join('=').trim();
    return [key.trim(), overrideValue(text)];
  });
  return new Map(pairs);
}

export function isTrusted(folder: string, { projects }: JsonObject): boolean {
  const levels = projectFolders(folder).map((each) => asObject(asObject(projects)?.[each])?.trust_level);
  return levels.find(Boolean) === 'trusted';
}

/** Codex reads them only in a project that the user trusts. */
function projectLayers(start: string, user: JsonObject): JsonObject[] {
  const folders = isTrusted(start, user) ? projectFolders(start) : [];
  return folders.map((folder) => readToml(join(folder, '.codex', 'config.toml')));
}

/** From the working folder up to the repository's root. */
function projectFolders(start: string): string[] {
  const folders = [start];
  for (let folder = start; !existsSync(join(folder, '.git')); folders.push(folder)) {
    if (dirname(folder) === folder) {
      folders.length = 1;
      break;
    }
    folder = dirname(folder);
  }
  return folders;
}

export function readToml(file: string): JsonObject {
  return readHarnessSettings(file, parseToml) ?? {};
}

/** What is not TOML is a string, as in `-c model=gpt-5`. */
function overrideValue(text: string): unknown {
  try {
    return parseToml(`value = ${text}`).value;
  } catch {
    return text;
  }
}

function parseToml(text: string): JsonObject {
  return parse(text, { integersAsBigInt: 'asNeeded' });
}
