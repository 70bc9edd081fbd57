import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Figure, median } from '../support/figure.js';

const AAC = fileURLToPath(new URL('../../dist/aac.cjs', import.meta.url));
const STAND_IN = fileURLToPath(new URL('stand-ins/opencode.mjs', import.meta.url));

/** A step of the real CLI varies by far more than aac adds, so a stand-in drives the built plugin and the real proxy. */
export default async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'aac-bench-'));
  try {
    const output = execFileSync(process.execPath, [AAC, 'proxy', '--steer', '--', process.execPath, STAND_IN, 'run'], {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, AAC_HOME: home },
      encoding: 'utf8',
      stdio: 'pipe',
    });
    const times: number[] = JSON.parse(output);
    const detail = `all of the plugin's calls in one step, median of ${times.length}, with a stand-in for the CLI`;
    return [{ name: 'Steering OpenCode: added time a step', value: median(times), unit: 'ms', atMost: 5, detail }];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
