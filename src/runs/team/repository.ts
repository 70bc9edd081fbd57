import { hostname } from 'node:os';
import { execaSync } from 'execa';
import { normaliseRemote } from '../../system/repository.js';

const LOOK_UP_MS = 30_000;
const LOCAL = 'path:';
const known = new Map<string, string>();

/**
 * The name that the team knows a repository by. A path means nothing on another machine, so a repository with no
 * remote goes by its first commit, and a folder outside git is this machine's alone.
 */
export function sharedIdentity(identity: string): string {
  const shared = known.get(identity) ?? (identity.startsWith(LOCAL) ? localName(identity) : remoteName(identity));
  known.set(identity, shared);
  return shared;
}

function localName(identity: string): string {
  const folder = identity.slice(LOCAL.length);
  const first = outputOf('git', ['-C', folder, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD']);
  return first ? `commit:${first}` : `${LOCAL}${hostname()}:${folder}`;
}

/** Forges give SSH another host or path than HTTPS. Each is brought to its HTTPS form. */
function remoteName(identity: string): string {
  return withRealHost(identity)
    .replace(/^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com\/v3\/([^/]+\/[^/]+)\//, 'dev.azure.com/$1/_git/')
    .replace(/^([^/.]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, 'dev.azure.com/$1/')
    .replace(/^(?:www|ssh|altssh)\.(?=[^/.]+\.)/, '');
}

/** A host with no domain is usually this machine's own short name for one, from git's `insteadOf` or SSH's `Host`. */
function withRealHost(identity: string): string {
  const [, host, path] = /^(\w[\w-]*|[\w.]+\.[a-z]+-[\w-]+)\/(.+)/.exec(identity) ?? [];
  if (host === undefined) return identity;
  const rewritten = normaliseRemote(outputOf('git', ['ls-remote', '--get-url', `${host}:${path}`]) || identity);
  if (rewritten !== identity) return rewritten;
  const real = /^hostname (.+\.[a-z]+)$/im.exec(outputOf('ssh', ['-G', host]))?.[1];
  return `${real?.toLowerCase() ?? host}/${path}`;
}

/** Empty when the program fails or is missing. */
function outputOf(program: string, args: string[]): string {
  const { failed, stdout } = execaSync(program, args, { reject: false, stdin: 'ignore', timeout: LOOK_UP_MS });
  return failed ? '' : stdout.trim();
}
