import { join } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';
import { logsIn } from '../kit/log-files.js';
import { homeOf } from '../kit/log-places.js';

export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
}

/** Some versions kept their transcripts in the XDG folder. */
export function logFolders(env: Environment): string[] {
  const former = env.CLAUDE_CONFIG_DIR ? [] : [join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'claude')];
  return [claudeFolder(env), ...former].map((folder) => join(folder, 'projects'));
}

/** A workflow's agents are in folders of their own, further down. */
export function subagentLogs(transcript: string, since: number): string[] {
  return logsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'), since);
}
