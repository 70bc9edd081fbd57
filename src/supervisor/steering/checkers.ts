import { relative, resolve, sep } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import type { Checker } from '../../settings/schema.js';
import { pathMatcher } from '../../system/path-patterns.js';
import { runShell } from '../../system/shell-command.js';
import { fileArguments } from '../../system/shell-words.js';
import { plainText } from '../../system/text/plain-text.js';
import { preview } from '../loop/digest.js';

/** The harness is held meanwhile, and must be answered before its own hook timeout. */
const MAX_CHECK_MS = 40_000;
const MAX_FINDING = 2000;
const CANNOT_RUN = [126, 127];

export interface CheckPlace {
  cwd: string;
  env: Environment;
  warn(message: string): void;
}

/** Runs the checkers whose patterns match the written files, and gives what they found. */
export async function runCheckers(
  checkers: readonly Checker[],
  written: readonly string[],
  place: CheckPlace,
): Promise<string[]> {
  const paths = written.map((path) => relative(place.cwd, resolve(place.cwd, path)).replaceAll(sep, '/'));
  const findings = checkers.map(async ({ files, command, timeout }) => {
    const isChecked = pathMatcher([files].flat());
    const matched = paths.filter((path) => isChecked(path));
    if (matched.length === 0) return [];
    const line = command.replaceAll('{files}', () => fileArguments(matched));
    const { exitCode, cutOff, output } = await runShell(line, { ...place, timeoutMs: Math.min(timeout, MAX_CHECK_MS) });
    if (cutOff || CANNOT_RUN.includes(exitCode))
      place.warn(`the checker \`${command}\` ${cutOff ? 'timed out' : 'could not run'}`);
    else if (exitCode !== 0)
      return [preview(`After your edit, \`${line}\` fails:\n${plainText(output).trim()}`, MAX_FINDING)];
    return [];
  });
  return (await Promise.all(findings)).flat();
}
