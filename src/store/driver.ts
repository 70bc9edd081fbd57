import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { quote } from 'shlex';
import { packageFile } from '../system/package/paths.js';
import { codeOf } from '../system/setup-error.js';

/**
 * better-sqlite3 13 ships its binaries, so it needs no compiler and no install script. But it crashes a Node without
 * Node-API 10, which came in 22.14. Older ones use version 12, which builds or downloads its binary when it is installed.
 */
const USES_VERSION_13 = Number(process.versions.napi) >= 10;

/** Loaded only when it is needed, so that a missing driver costs the store and not the run. */
export function loadDriver(): typeof Sqlite {
  return createRequire(packageFile('package.json'))(USES_VERSION_13 ? 'better-sqlite3-13' : 'better-sqlite3');
}

/** What to do about a driver that does not load. */
export function driverRemedy(error: unknown): string {
  if (USES_VERSION_13) return 'install aac again';
  // npm leaves out an optional package that it could not build.
  if (codeOf(error) === 'MODULE_NOT_FOUND')
    return 'use Node 22.14 or later, or install aac again with Python, make and a C++ compiler on the PATH';
  return `npm rebuild better-sqlite3 --prefix ${quote(packageFile('.'))}`;
}
