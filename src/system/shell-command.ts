import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../protocol/bridge.js';
import { type ProgramOptions, startChild } from './child.js';
import { afterAwakeTime } from './processes/suspension.js';

const KEPT_CHARACTERS = 64 * 1024;
const GRACE_MS = 500;

export interface ShellOptions {
  cwd: string;
  env: Environment;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Gets all that the command prints, of which the result has only the end. */
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
}

export interface ShellResult {
  exitCode: number;
  /** It was ended at its time limit, or by the signal. */
  cutOff: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

/** Runs a command line of the user's, such as a checker, and leaves no process of it behind. */
export async function runShell(line: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, env, timeoutMs, signal, onOutput } = options;
  let output = '';
  const keep = (text: string): void => {
    output = (output + text).slice(-KEPT_CHARACTERS);
  };
  const shell = shellFor(line, env, process.platform);
  const child = startChild({ ...shell, mark: randomUUID(), cwd, env, stdio: ['ignore', 'pipe', 'pipe'], warn: keep });
  if (child instanceof Promise)
    return child.then(({ exitCode, message }) => ({ exitCode, cutOff: false, output: message }));

  for (const stream of ['stdout', 'stderr'] as const) {
    child.process[stream]?.setEncoding('utf8').on('data', (text: string) => {
      keep(text);
      onOutput?.(text, stream);
    });
  }
  const closed = new Promise((resolve) => child.process.once('close', resolve));
  const cutOff = await new Promise<boolean>((resolve) => {
    const cut = (): void => resolve(true);
    const cancelTimer = afterAwakeTime(signal?.aborted ? 0 : timeoutMs, cut);
    signal?.addEventListener('abort', cut);
    void child.exited.then(() => {
      cancelTimer();
      signal?.removeEventListener('abort', cut);
      resolve(false);
    });
  });
  await child.reap(GRACE_MS);
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  return { exitCode: (await child.exited).code, cutOff, output };
}

/** cmd.exe reads its command line raw, so Node must not escape the quotes in it. `/s` takes off the outer pair. */
export function shellFor(
  line: string,
  env: Environment,
  platform: NodeJS.Platform,
): Pick<ProgramOptions, 'command' | 'windowsVerbatimArguments'> {
  if (platform !== 'win32') return { command: ['/bin/sh', '-c', line] };
  const cmd = env.ComSpec ?? env.COMSPEC ?? 'cmd.exe';
  return { command: [cmd, '/d', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}
