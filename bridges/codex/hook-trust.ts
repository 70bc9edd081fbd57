import { execa } from 'execa';
import split2 from 'split2';
import type { Command, Environment } from '../../protocol/bridge.js';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../protocol/json.js';

const PATIENCE_MS = 20_000;
const LIST_ID = 2;

/** A hook as Codex lists it. Codex silently skips one whose hash is not on record under its key. */
export interface ListedHook {
  key: string;
  hash: string;
  /** Such as `PreToolUse`. */
  event: string;
  /** Such as `user`, `project`, or `sessionFlags` for `-c`. */
  source: string | undefined;
  /** What it runs: a command, or a tool of an MCP server. */
  command: string | undefined;
  server: string | undefined;
  trusted: boolean;
}

export interface HookQuery {
  /** The program, with any launcher before it. */
  program: Command;
  options: Command;
  cwd: string;
  env: Environment;
}

/** Asks Codex itself, because keys and hashes are its own affair. It starts no thread. Rejects with Codex's complaint. */
export async function listHooks({ program, options, cwd, env }: HookQuery): Promise<ListedHook[]> {
  const [file = 'codex', ...args] = [...program, 'app-server', ...options];
  const manner = { extendEnv: false, timeout: PATIENCE_MS, cleanup: false };
  const child = execa(file, args, { cwd, env, ...manner, reject: false });
  const send = (message: JsonObject): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  let answer: JsonObject | undefined;
  child.stdout.pipe(split2(parseObject)).on('data', (line: JsonObject) => {
    if (line.id === undefined || line.method !== undefined) return;
    if (line.id === LIST_ID) {
      answer = line;
      child.stdin.end();
    } else {
      send({ method: 'initialized' });
      send({ id: LIST_ID, method: 'hooks/list', params: { cwds: [cwd] } });
    }
  });
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'aac', version: '1' } } });

  const { stderr, cause } = await child;
  const [listing] = asObjects(asObject(answer?.result)?.data);
  if (listing) return asObjects(listing.hooks).flatMap(readHook);
  if (child.pid === undefined) throw cause;
  const reason = asString(asObject(answer?.error)?.message) ?? stderr.trim().split('\n').at(-1);
  throw new Error(reason?.slice(0, 200) || 'it did not list its hooks');
}

/** The `hooks.state` table that trusts these hooks and no others. */
export function trustState(hooks: readonly ListedHook[]): Record<string, { trusted_hash: string }> {
  return Object.fromEntries(hooks.map(({ key, hash }) => [key, { trusted_hash: hash }]));
}

function readHook(hook: JsonObject): ListedHook[] {
  const { key, currentHash: hash, eventName } = hook;
  if (typeof key !== 'string' || typeof hash !== 'string' || typeof eventName !== 'string') return [];
  const event = eventName.charAt(0).toUpperCase() + eventName.slice(1);
  const [source, command, server] = [hook.source, hook.command, hook.server].map(asString);
  return [{ key, hash, event, source, command, server, trusted: hook.trustStatus === 'trusted' }];
}
