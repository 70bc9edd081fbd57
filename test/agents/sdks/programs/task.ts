import { spawnSync } from 'node:child_process';
import { z } from 'zod';

export const { SMALL = '', LARGE = '' } = process.env;
export const STREAMS = process.argv.includes('--stream');
export const PROMPT = 'Fix the failing test.';
export const MAX_STEPS = 50;
export const SHELL_INPUT = z.object({ command: z.string() });

export function runShell({ command }: { command: string }): string {
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { encoding: 'utf8' });
  return `exit ${status}\n${stdout}${stderr}`;
}
