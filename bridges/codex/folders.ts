import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(env.HOME || env.USERPROFILE || homedir(), '.codex');
}

export function logFolders(env: Environment): string[] {
  return ['sessions', 'archived_sessions'].map((name) => join(codexHome(env), name));
}
