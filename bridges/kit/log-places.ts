import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** The paths in a folder, in the order of their names. One that does not exist has none. */
export function entriesOf(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.map((name) => join(folder, name));
}
