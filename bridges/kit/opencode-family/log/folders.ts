import { join, resolve } from 'node:path';
import type { Environment } from '../../../../protocol/bridge.js';
import { entriesOf, homeOf } from '../../log-places.js';
import { type Fork, variable } from '../fork.js';

/** A database for each release channel, and the files of the versions before those. The rest is snapshots and keys. */
export function logFolders(fork: Fork, env: Environment): string[] {
  const data = join(env.XDG_DATA_HOME || join(homeOf(env), '.local', 'share'), fork.name);
  const databases = entriesOf(data).filter((path) => path.endsWith('.db'));
  const chosen = resolve(data, env[variable(fork, 'DB')] || `${fork.name}.db`);
  return [...new Set([chosen, ...databases]), join(data, 'storage', 'session')];
}
