import { existsSync, fstatSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import type { Command } from '../../../protocol/bridge.js';
import { HAS_PROC, readProcFile, unlessGone } from '../process-table.js';

const NOHUP = '/usr/bin/nohup';

/** What can still be seen of how aac was started. */
export interface Start {
  hasTerminalStream: boolean;
  outputIsPipe: boolean;
  /** The program that the shell started, which bash and zsh put in `$_`. */
  launcher: 'nohup' | 'aac' | 'unknown';
  /** `undefined` where the system does not tell. */
  parentIgnoresHangUp: boolean | undefined;
}

let isIgnoring = false;

/** For the command, at its start: goes on through a hang-up, with all its children, if it was started under `nohup`. */
export function honourNohup(): void {
  isIgnoring = process.platform !== 'win32' && looksLikeNohup(readStart());
  if (isIgnoring) process.on('SIGHUP', () => undefined);
}

export function ignoresHangUp(): boolean {
  return isIgnoring;
}

/**
 * `nohup` only sets SIGHUP to be ignored, and Node undoes that before any of our code runs, so it must be inferred.
 * In doubt, output that goes to a file counts as a sign: an agent that lives on is the smaller harm.
 */
export function looksLikeNohup({ hasTerminalStream, outputIsPipe, launcher, parentIgnoresHangUp }: Start): boolean {
  if (hasTerminalStream) return false;
  if (launcher === 'nohup' || parentIgnoresHangUp) return true;
  const cameStraightFromShell = launcher === 'aac' && parentIgnoresHangUp === false;
  return !cameStraightFromShell && !outputIsPipe;
}

/** Node gives each child the default signals again, so a program in between has to ignore SIGHUP for it. */
export function underNohup(command: Command): Command {
  // Linux's sh drops variables with unusual names, and the nohup of macOS may refuse to run a second time.
  const usesProgram = process.platform === 'linux' && existsSync(NOHUP);
  return [...(usesProgram ? [NOHUP] : ['/bin/sh', '-c', 'trap "" HUP; exec "$@"', 'sh']), ...command];
}

function readStart(): Start {
  const output = fstatSync(1);
  // The nohup of macOS leaves stdin alone.
  const redirected = process.platform === 'linux' ? [0, 1, 2] : [1, 2];
  const ignored = HAS_PROC ? /^SigIgn:\s*(\w+)/m.exec(readProcFile(`${process.ppid}/status`))?.[1] : undefined;
  return {
    hasTerminalStream: redirected.some((fd) => isatty(fd)),
    outputIsPipe: output.isFIFO() || output.isSocket(),
    launcher: launcherOf(process.env._ ?? ''),
    // SIGHUP is the lowest bit.
    parentIgnoresHangUp: ignored === undefined ? undefined : BigInt(`0x${ignored}`) % 2n === 1n,
  };
}

function launcherOf(path: string): Start['launcher'] {
  if (basename(path) === 'nohup') return 'nohup';
  const isSameFile = (own = ''): boolean => unlessGone(() => realpathSync(own) === realpathSync(path)) ?? false;
  return path !== '' && (isSameFile(process.execPath) || isSameFile(process.argv[1])) ? 'aac' : 'unknown';
}
