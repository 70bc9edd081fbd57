import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Environment } from '../../protocol/bridge.js';

interface Place {
  /** What a relative path starts from. Default: this process's folder. */
  cwd?: string;
  platform?: NodeJS.Platform;
}

/** The file that a command's name stands for, found without running anything. */
export function findProgram(name: string, env: Environment, place: Place = {}): string | undefined {
  const { cwd = '.', platform = process.platform } = place;
  const isWindows = platform === 'win32';
  const endings = isWindows ? windowsEndings(name, env) : [''];
  const isPath = name.includes('/') || (isWindows && name.includes('\\'));
  const folders = isPath ? ['.'] : (env.PATH ?? env.Path ?? '').split(isWindows ? ';' : ':').filter(Boolean);
  return folders.flatMap((folder) => endings.map((ending) => resolve(cwd, folder, name + ending))).find(isProgram);
}

function windowsEndings(name: string, env: Environment): string[] {
  const endings = (env.PATHEXT ?? '.EXE;.CMD').toLowerCase().split(';').filter(Boolean);
  return endings.some((ending) => name.toLowerCase().endsWith(ending)) ? [''] : endings;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
