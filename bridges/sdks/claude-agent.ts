import type { Bridge } from '../../protocol/bridge.js';
import type { Link } from '../kit/sdk/link.js';
import {
  type HarnessProcess,
  type Spawn,
  type SpawnOptions,
  SteeredProcess,
  spawnHere,
} from '../kit/sdk/steered-process.js';

/** What aac uses of the Claude Agent SDK's `Options`. */
export interface QueryOptions {
  stderr?(text: string): void;
  spawnClaudeCodeProcess?(options: SpawnOptions): HarnessProcess;
}

/** The SDK starts Claude Code, so aac steers that process with the bridge that `aac proxy --steer` uses. */
export function steeredSpawn(
  bridge: Bridge,
  options: QueryOptions,
  ladder: readonly string[],
  link: Promise<Link>,
): Spawn {
  const spawn = options.spawnClaudeCodeProcess ?? ((given) => spawnHere(given, options.stderr));
  return (given) => new SteeredProcess({ bridge, agent: 'claude-agent-sdk', ladder, link, spawn }, given);
}
