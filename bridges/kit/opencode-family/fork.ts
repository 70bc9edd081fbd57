import type { Environment } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import { type JsonObject, valueAt } from '../../../protocol/json.js';

export const LEVERS: readonly Lever[] = ['meter', 'switch', 'effort', 'nudge', 'veto', 'stop'];

/** What tells OpenCode and the harnesses that were forked from it apart. They share a stream and a plugin interface. */
export interface Fork {
  /** Its command, and the folder of the user's settings. In capitals, it begins the names of its variables. */
  name: string;
  /** What a message calls it. */
  title: string;
  /** The names under which it may be started. */
  programs: readonly string[];
  /** The names of its settings files. A later one wins. */
  settingsFiles: readonly string[];
  /** The hidden folders of a project or a home that may hold such files too. */
  settingsFolders: readonly string[];
  defaultAgent: string;
  /** A new conversation begins with a request for its title. */
  titlesAtOnce: boolean;
  /** A running turn follows a new message to its model. If not, the turn is aborted and resumed on that model. */
  switchesInTurn: boolean;
  /** What it needs in its environment to load a plugin that is given there. */
  pluginEnv?: Environment;
}

export const OPENCODE: Fork = {
  name: 'opencode',
  title: 'OpenCode',
  programs: ['opencode', 'opencode-ai'],
  settingsFiles: ['opencode.json', 'opencode.jsonc'],
  settingsFolders: ['.opencode'],
  defaultAgent: 'build',
  titlesAtOnce: true,
  switchesInTurn: true,
};

export const KILO: Fork = {
  name: 'kilo',
  title: 'Kilo',
  programs: ['kilo', 'kilocode'],
  settingsFiles: ['kilo.json', 'kilo.jsonc', ...OPENCODE.settingsFiles],
  settingsFolders: ['.kilocode', '.kilo'],
  defaultAgent: 'code',
  titlesAtOnce: false,
  switchesInTurn: false,
  // A daemon that is running would do the work, with the settings that it was started with.
  pluginEnv: { KILO_NO_DAEMON: '1' },
};

/** Only Kilo times its steps. Until one has finished, its lines are OpenCode's. */
export function isKiloLine(line: JsonObject): boolean {
  return line.type === 'step_finish' && valueAt(line, ['part', 'time', 'elapsed']) !== undefined;
}

/** The full name of one of its variables, such as `CONFIG_CONTENT`. */
export function variable({ name }: Fork, key: string): string {
  return `${name.toUpperCase()}_${key}`;
}

export function isSwitchedOn(fork: Fork, env: Environment, key: string): boolean {
  return /^(1|true)$/i.test(env[variable(fork, key)] ?? '');
}
