import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';

/** The folder that holds the store and the user's own settings. */
export function dataFolder(env: Environment): string {
  if (env.AAC_HOME) return resolve(env.AAC_HOME);
  if (env.XDG_DATA_HOME) return join(env.XDG_DATA_HOME, 'aac');
  if (process.platform === 'win32' && env.LOCALAPPDATA) return join(env.LOCALAPPDATA, 'aac');
  return join(env.HOME || homedir(), '.local', 'share', 'aac');
}
