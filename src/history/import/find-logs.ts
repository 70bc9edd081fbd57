import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../system/setup-error.js';

const LOG_NAME = /\.(jsonl|ndjson)(\.gz|\.zst)?$/i;

export interface LogFile {
  path: string;
  size: number;
  modified: number;
  created: number;
}

export interface Failure {
  path: string;
  error: string;
}

/**
 * The given files, and the logs below the given folders, each once. Older ones come first, so that a request belongs
 * to the conversation that made it and not to a fork.
 */
export function findLogs(paths: readonly string[]): { logs: LogFile[]; failures: Failure[] } {
  const logs: LogFile[] = [];
  const failures: Failure[] = [];
  const seen = new Set<string>();
  const visit = (name: string, how: 'given' | 'link' | 'entry'): void => {
    try {
      const path = how === 'entry' ? name : realpathSync(name);
      if (seen.has(path)) return;
      seen.add(path);
      const found = statSync(path);
      if (found.isDirectory()) {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          if (entry.isSymbolicLink()) visit(join(path, entry.name), 'link');
          else if (entry.isDirectory() || LOG_NAME.test(entry.name)) visit(join(path, entry.name), 'entry');
        }
      } else if (found.isFile() && (how === 'given' || LOG_NAME.test(name))) {
        const { size, mtimeMs: modified, birthtimeMs } = found;
        logs.push({ path, size, modified, created: Math.min(birthtimeMs || modified, modified) });
      } else if (how === 'given') throw new Error('it is neither a file nor a folder');
    } catch (error) {
      if (how !== 'link' || LOG_NAME.test(name)) failures.push({ path: name, error: messageOf(error) });
    }
  };
  for (const path of paths) visit(path, 'given');
  return { logs: logs.sort((a, b) => a.created - b.created || (a.path < b.path ? -1 : 1)), failures };
}
