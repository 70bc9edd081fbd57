import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const AAC = fileURLToPath(new URL('../../dist/aac.cjs', import.meta.url));

export interface Scratch {
  path(name: string): string;
  env: NodeJS.ProcessEnv;
  /** Runs a command with its output thrown away, and fails if it does. */
  run(...command: string[]): void;
  /** The seconds of CPU of a shell line and all that it starts. */
  cpuOf(folder: string, line: string): number;
  /** `aac proxy -- cat FILE`, with the ledger in `home`. Gives the summary and the peak memory. */
  proxy(file: string, home?: string): { lines: number; megabytes: number };
}

export async function inScratch<Result>(work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'aac-bench-'));
  const path = (name: string) => join(folder, name);
  const env = { PATH: process.env.PATH, HOME: folder, AAC_HOME: path('home') };
  const spawn = ([file = '', ...args]: string[], more = {}) => {
    const { status, stderr, error } = spawnSync(file, args, {
      cwd: folder,
      env: { ...env, ...more },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (status !== 0) throw new Error(`${file} failed: ${error ?? stderr}`);
  };
  writeFileSync(
    path('peak.cjs'),
    `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`,
  );
  const proxy: Scratch['proxy'] = (file, home = 'home') => {
    spawn([process.execPath, '-r', './peak.cjs', AAC, 'proxy', '--summary', 'summary', '--', 'cat', file], {
      AAC_HOME: path(home),
    });
    const { lines, warnings, understood, tool_calls } = JSON.parse(readFileSync(path('summary'), 'utf8'));
    if (warnings || !understood || lines.foreign > 0 || tool_calls === 0)
      throw new Error(`${file} was not read whole: ${warnings}`);
    return { lines: lines.total, megabytes: Number(readFileSync(path('peak'), 'utf8')) / 1024 };
  };
  const cpuOf: Scratch['cpuOf'] = (place, line) => {
    const report = execFileSync('sh', ['-ec', `${line} >&2; times`], { cwd: path(place), env, stdio: 'pipe' });
    return [...String(report).matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, m, s]) => sum + Number(m) * 60 + Number(s),
      0,
    );
  };
  try {
    return await work({ path, env, run: (...command) => spawn(command), cpuOf, proxy });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
