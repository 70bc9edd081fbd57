import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Summary } from '../../protocol/summary.js';
import type { Result, RunOptions, Workspace } from './workspace.js';

export interface ProxyResult extends Result {
  summary: Summary;
}

/** Runs `aac proxy FLAGS -- COMMAND` and reads its summary. */
export async function runProxy(
  workspace: Workspace,
  flags: readonly string[],
  command: readonly string[],
  options?: RunOptions,
): Promise<ProxyResult> {
  const file = join(workspace.root, `summary-${randomUUID()}.json`);
  const result = await workspace.run(['aac', 'proxy', '--summary', file, ...flags, '--', ...command], options);
  if (!existsSync(file)) throw new Error(`aac exited with ${result.exitCode} and no summary:\n${result.stderr}`);
  return { ...result, summary: JSON.parse(readFileSync(file, 'utf8')) };
}
