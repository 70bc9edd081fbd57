import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runShell, type ShellOptions, type ShellResult } from '../../system/shell-command.js';
import { collect } from './collect.js';
import { equip } from './equip.js';
import type { TestResult } from './test-result.js';

const MAX_READ = 2 ** 26;
const REPORT_NOTICE = /^-+ generated xml file: .*PYTEST_CURRENT_TEST.*\n/gm;

export interface TestRun extends ShellResult {
  /** Empty when the command ran no test that aac can name. */
  tests: TestResult[];
}

/** Runs a command line of the user's as it is, and gives each test's result. Files are named as seen from `root`. */
export async function runTests(line: string, options: ShellOptions & { root: string }): Promise<TestRun> {
  const reports = mkdtempSync(join(tmpdir(), 'aac-tests-'));
  try {
    const { env, pytest } = await equip(line, options, reports);
    // By the file system's clock, which is coarser than the process's.
    const startedMs = statSync(reports).mtimeMs;
    const printed = { stdout: '', stderr: '' };
    const onOutput: ShellOptions['onOutput'] = (text, stream) => {
      if (printed[stream].length < MAX_READ) printed[stream] += text;
    };
    const result = await runShell(line, { ...options, env, onOutput });
    const tests = await collect({ line, ...options, reports, startedMs, ...printed, pytest: pytest?.close() ?? '' });
    return { ...result, output: result.output.replace(REPORT_NOTICE, ''), tests };
  } finally {
    rmSync(reports, { recursive: true, force: true });
  }
}
