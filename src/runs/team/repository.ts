import { spawnSync } from 'node:child_process';
import { hostname } from 'node:os';

const LOCAL = 'path:';
const known = new Map<string, string>();

/**
 * The name that the team knows a repository by. A path means nothing on another machine, so a repository with no
 * remote goes by its first commit, and a folder outside git is this machine's alone.
 */
export function sharedIdentity(identity: string): string {
  if (!identity.startsWith(LOCAL)) return identity;
  const folder = identity.slice(LOCAL.length);
  const shared = known.get(folder) ?? firstCommitOf(folder) ?? `${LOCAL}${hostname()}:${folder}`;
  known.set(folder, shared);
  return shared;
}

function firstCommitOf(folder: string): string | undefined {
  const args = ['-C', folder, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD'];
  const { status, stdout } = spawnSync('git', args, { encoding: 'utf8', windowsHide: true });
  return status === 0 && stdout.trim() !== '' ? `commit:${stdout.trim()}` : undefined;
}
