import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unlessGone } from '../../system/process-table.js';

const IS_REPORT = /\.(xml|tap)$/i;
const NAMED_REPORT = /[^\s'"=<>]+\.(?:xml|tap)\b/gi;
const NEVER_HOLDS_REPORTS = ['.git', 'node_modules', 'site-packages'];

/** The text of each report that was written since `sinceMs`: those that the line names, and with `folder`, any in it. */
export function reportsWritten(line: string, cwd: string, sinceMs: number, folder?: string): string[] {
  const named = (line.match(NAMED_REPORT) ?? []).map((path) => resolve(cwd, path));
  return [...new Set([...named, ...(folder === undefined ? [] : reportsIn(folder))])]
    .filter((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() && stats.mtimeMs >= sinceMs;
    })
    .map((path) => readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
}

function reportsIn(folder: string): string[] {
  // A folder may belong to another user, such as a container's.
  return (unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NEVER_HOLDS_REPORTS.includes(entry.name) ? [] : reportsIn(path);
    return IS_REPORT.test(entry.name) ? path : [];
  });
}
