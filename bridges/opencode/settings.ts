import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment, Host } from '../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject } from '../../protocol/json.js';
import type { CommandLine } from '../kit/command-line.js';
import { readHarnessSettings } from '../kit/harness-settings.js';

export const NAMES = ['opencode.json', 'opencode.jsonc'];

export interface Settings {
  /** The model of a new conversation. */
  model?: string;
  makesTitles: boolean;
}

/** What OpenCode's settings say of this run. A later layer wins, in OpenCode's own order. */
export function readSettings({ cwd, env }: Host, run: CommandLine): Settings {
  const files = settingsFiles(resolve(cwd, run.value('--dir') ?? '.'), env).map((file) =>
    readHarnessSettings(file, parse),
  );
  const layers = asObjects([...files, parse(env.OPENCODE_CONFIG_CONTENT ?? '')]);
  const last = (read: (layer: JsonObject) => unknown): unknown => layers.map(read).findLast((v) => v !== undefined);
  const agent = (name: string, key: string): unknown => last((layer) => asObject(asObject(layer.agent)?.[name])?.[key]);
  const agentName = run.value('--agent') ?? asString(last((layer) => layer.default_agent)) ?? 'build';
  const model = asString(agent(agentName, 'model') ?? last((layer) => layer.model))?.replace(
    /\{env:([^}]+)\}/g,
    (_, name: string) => env[name] ?? '',
  );
  return { model: model && !model.includes('{') ? model : undefined, makesTitles: agent('title', 'disable') !== true };
}

export function userFolder({ home, env }: { home: string; env: Environment }): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
}

function settingsFiles(folder: string, env: Environment): string[] {
  const home = env.HOME ?? homedir();
  const global = userFolder({ home, env });
  const project = /^(1|true)$/i.test(env.OPENCODE_DISABLE_PROJECT_CONFIG ?? '') ? [] : foldersUpToRepository(folder);
  const inside = (parent: string): string[] => NAMES.map((name) => join(parent, name));
  return [
    join(global, 'config.json'),
    ...inside(global),
    ...(env.OPENCODE_CONFIG ? [resolve(folder, env.OPENCODE_CONFIG)] : []),
    ...project.toReversed().flatMap(inside),
    ...[...project, home].flatMap((parent) => inside(join(parent, '.opencode'))),
    ...(env.OPENCODE_CONFIG_DIR ? inside(env.OPENCODE_CONFIG_DIR) : []),
  ];
}

function foldersUpToRepository(folder: string): string[] {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUpToRepository(dirname(folder))];
}
