import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../system/setup-error.js';

const LOG_NAME = /\.(jsonl|ndjson)(\.gz|\.zst)?$/i;
const OTHER_NAME = /\.(json(\.gz|\.zst)?|db|sqlite3?)$/i;
const PASSED_OVER = new Set(['.git', 'node_modules']);

export interface LogFile {
  path: string;
  size: number;
  modified: number;
  created: number;
  isNamed: boolean;
  /** It was found under a name that most files which are not logs could have, such as `.json`. */
  mayBeAnything: boolean;
}

export interface Failure {
  path: string;
  error: string;
}

/**
 * The given files, and the logs below the given folders, each once. Older ones come first, so that a request belongs
 * to the conversation that made it and not to a fork.
 */
export function findLogs(paths: readonly string[], store?: string): { logs: LogFile[]; failures: Failure[] } {
  const logs: LogFile[] = [];
  const failures: Failure[] = [];
  // Closing a second descriptor of the store would drop this process's locks on it.
  const seen = new Set(store !== undefined && existsSync(store) ? [realpathSync(store)] : []);
  const visit = (name: string, how: 'given' | 'link' | 'entry'): void => {
    try {
      const path = how === 'entry' ? name : realpathSync(name);
      if (seen.has(path)) return;
      seen.add(path);
      const found = statSync(path);
      if (found.isDirectory()) {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          if (PASSED_OVER.has(entry.name)) continue;
          if (entry.isSymbolicLink()) visit(join(path, entry.name), 'link');
          else if (entry.isDirectory() || mayBeLog(entry.name)) visit(join(path, entry.name), 'entry');
        }
      } else if (found.isFile() && (how === 'given' || mayBeLog(name))) {
        const { size, mtimeMs: modified, birthtimeMs } = found;
        const [created, isNamed] = [Math.min(birthtimeMs || modified, modified), how === 'given'];
        logs.push({ path, size, modified, created, isNamed, mayBeAnything: !isNamed && !LOG_NAME.test(name) });
      } else if (how === 'given') throw new Error('it is neither a file nor a folder');
    } catch (error) {
      if (how !== 'link' || LOG_NAME.test(name)) failures.push({ path: name, error: messageOf(error) });
    }
  };
  for (const path of paths) visit(path, 'given');
  return { logs: logs.sort((a, b) => a.created - b.created || (a.path < b.path ? -1 : 1)), failures };
}

function mayBeLog(name: string): boolean {
  return LOG_NAME.test(name) || OTHER_NAME.test(name);
}
