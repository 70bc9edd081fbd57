import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command, Environment } from '../../../protocol/bridge.js';
import { findProgram } from '../find-program.js';

/** How npm, pnpm and Yarn call a package's program: a path from the shim's own folder, then all the arguments. */
const TARGET = /"%(?:~dp0|dp0%)\\([^"]+)"\s+%\*/;
const CALLS_NODE = /\bnode(?:\.exe)?["\s]/;

/**
 * On Windows an agent from npm is a .cmd file. That needs cmd.exe, which ends an argument at its first line break, and
 * so cuts a prompt short. This gives the command that the file would run, or the given one if it is no such shim.
 */
export function pastShim(command: Command, env: Environment, cwd: string): Command {
  const [name = '', ...args] = command;
  const shim = findProgram(name, env, { cwd, platform: 'win32' });
  if (shim === undefined || !/\.(cmd|bat)$/i.test(shim)) return command;
  const text = readFileSync(shim, 'utf8');
  const steps = TARGET.exec(text)?.[1]?.split('\\');
  if (steps === undefined) return command;
  const target = join(dirname(shim), ...steps);
  if (/\.exe$/i.test(target)) return [target, ...args];
  if (!CALLS_NODE.test(text)) return command;
  const node = findProgram('node.exe', { PATH: dirname(shim) }, { platform: 'win32' }) ?? 'node';
  return [node, target, ...args];
}

/** Whether the command has a line break that cmd.exe would cut it at. */
export function wouldBeCut([name = '', ...args]: Command, env: Environment, cwd: string): boolean {
  const program = findProgram(name, env, { cwd, platform: 'win32' }) ?? '';
  return /\.(cmd|bat)$/i.test(program) && args.some((word) => /[\r\n]/.test(word));
}
