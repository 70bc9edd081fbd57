import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Environment, Host } from '../../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject } from '../../../protocol/json.js';
import type { CommandLine } from '../command-line.js';
import { readHarnessSettings } from '../harness-settings.js';
import { type Fork, isSwitchedOn, variable } from './fork.js';

export interface Settings {
  /** The model of a new conversation. */
  model?: string;
  makesTitles: boolean;
}

/** What OpenCode's settings say of this run. A later layer wins, in OpenCode's own order. */
export function readSettings(fork: Fork, { cwd, env }: Host, run: CommandLine): Settings {
  const files = settingsFiles(fork, resolve(cwd, run.value('--dir') ?? '.'), env).map((file) =>
    readHarnessSettings(file, parse),
  );
  const layers = asObjects([...files, parse(env[variable(fork, 'CONFIG_CONTENT')] ?? '')]);
  const last = (read: (layer: JsonObject) => unknown): unknown => layers.map(read).findLast((v) => v !== undefined);
  const agent = (name: string, key: string): unknown => last((layer) => asObject(asObject(layer.agent)?.[name])?.[key]);
  const agentName = run.value('--agent') ?? asString(last((layer) => layer.default_agent)) ?? fork.defaultAgent;
  const model = asString(agent(agentName, 'model') ?? last((layer) => layer.model))?.replace(
    /\{env:([^}]+)\}/g,
    (_, name: string) => env[name] ?? '',
  );
  return {
    model: model && !model.includes('{') ? model : undefined,
    makesTitles: fork.titlesAtOnce && agent('title', 'disable') !== true,
  };
}

export function userFolder(fork: Fork, { home, env }: { home: string; env: Environment }): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), fork.name);
}

function settingsFiles(fork: Fork, folder: string, env: Environment): string[] {
  const home = env.HOME ?? homedir();
  const global = userFolder(fork, { home, env });
  const [ownFile, ownFolder] = [env[variable(fork, 'CONFIG')], env[variable(fork, 'CONFIG_DIR')]];
  const project = isSwitchedOn(fork, env, 'DISABLE_PROJECT_CONFIG') ? [] : foldersUpToRepository(folder);
  const inside = (parent: string): string[] => fork.settingsFiles.map((name) => join(parent, name));
  return [
    join(global, 'config.json'),
    ...inside(global),
    ...(ownFile ? [resolve(folder, ownFile)] : []),
    ...project.toReversed().flatMap(inside),
    ...[...project, home].flatMap((parent) => fork.settingsFolders.flatMap((name) => inside(join(parent, name)))),
    ...(ownFolder ? inside(ownFolder) : []),
  ];
}

function foldersUpToRepository(folder: string): string[] {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUpToRepository(dirname(folder))];
}
