import { claude } from '../../../bridges/claude/index.js';
import { type QueryOptions, steeredSpawn } from '../../../bridges/sdks/claude-agent.js';
import { type AacOptions, linkFor } from './link.js';

export type { AacOptions };

/** Options for `query`, with which aac meters and limits the agent, and routes it among `models`, cheapest first. */
export function withAac<Options extends object & QueryOptions>(
  options: Options,
  { models = [], ...aac }: AacOptions & { models?: readonly string[] } = {},
): Options {
  return { ...options, spawnClaudeCodeProcess: steeredSpawn(claude, options, models, linkFor(aac)) };
}
