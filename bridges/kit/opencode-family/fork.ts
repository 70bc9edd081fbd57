import type { Environment } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';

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
}

/** The full name of one of its variables, such as `CONFIG_CONTENT`. */
export function variable({ name }: Fork, key: string): string {
  return `${name.toUpperCase()}_${key}`;
}

export function isSwitchedOn(fork: Fork, env: Environment, key: string): boolean {
  return /^(1|true)$/i.test(env[variable(fork, key)] ?? '');
}
