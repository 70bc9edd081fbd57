import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Bridge, Environment } from '../../../protocol/bridge.js';
import type { Lever } from '../../../protocol/capabilities.js';
import { asObject, asString, parseObject } from '../../../protocol/json.js';
import { findProgram } from '../../system/find-program.js';

const VERSION_TIMEOUT_MS = 15_000;
const VERSION = /\d+\.\d+(\.\d+)?(-[\w.]+)?/;

export interface HarnessState {
  name: string;
  /** Null for a bridge that serves a protocol, not one program. */
  executable: string | null;
  /** Null when it is not on PATH. */
  path: string | null;
  version: string | null;
  levers: readonly Lever[];
}

/** Which of the bridges' programs are installed, and in what version. */
export function findHarnesses(bridges: readonly Bridge[], env: Environment): Promise<HarnessState[]> {
  return Promise.all(
    bridges.map(async ({ name, executable, levers = [] }) => {
      const path = executable && findProgram(executable, env);
      const version =
        path && (packageVersion(dirname(realpathSync(path)), executable) ?? (await askVersion(path, env)));
      return { name, executable: executable ?? null, path: path ?? null, version: version ?? null, levers };
    }),
  );
}

/** Some CLIs take seconds to print their version, so the npm package that provides the command is asked first. */
function packageVersion(folder: string, command: string): string | undefined {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return dirname(folder) === folder ? undefined : packageVersion(dirname(folder), command);
  const manifest = parseObject(readFileSync(file, 'utf8'));
  return asObject(manifest?.bin)?.[command] === undefined ? undefined : asString(manifest?.version);
}

/** In a throwaway home, because some CLIs create their folders even for this. */
async function askVersion(path: string, { PATH, SystemRoot }: Environment): Promise<string | undefined> {
  const home = mkdtempSync(join(tmpdir(), 'aac-'));
  try {
    const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, TMPDIR: home };
    const options = { cwd: home, env, extendEnv: false, timeout: VERSION_TIMEOUT_MS, reject: false };
    const { stdout, failed } = await execa(path, ['--version'], { ...options, stdin: 'ignore' });
    return failed ? undefined : VERSION.exec(stdout)?.[0];
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
