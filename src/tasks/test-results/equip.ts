import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../../protocol/bridge.js';
import { findProgram } from '../../system/find-program.js';
import { packageFile } from '../../system/package/paths.js';
import { ADDED_VARIABLE, REPORT_VARIABLE } from './listeners/report.js';
import { openPytestPipe, type PytestPipe } from './pytest-pipe.js';
import { type Shim, writeShims } from './shims.js';

export const NODE_REPORT = 'node.ndjson';
const PYTEST_SETTINGS = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

/** The environment in which the runners that aac knows leave their results in `reports`. */
export async function equip(
  line: string,
  { cwd, env }: { cwd: string; env: Environment },
  reports: string,
): Promise<{ env: Environment; pytest?: PytestPipe }> {
  const mentions = (pattern: RegExp, files: readonly string[]): boolean =>
    [line, ...files.map((name) => textOf(join(cwd, name)))].some((text) => pattern.test(text));
  const preload = ` --require ${JSON.stringify(packageFile('dist/test-listener.cjs'))}`;
  const added: Record<string, string> = { NODE_OPTIONS: preload };
  let pytest: PytestPipe | undefined;
  if (process.platform !== 'win32') {
    const tools: Shim[] = mentions(/NODE_OPTIONS/, ['package.json', 'Makefile'])
      ? ['go', 'cargo', 'node']
      : ['go', 'cargo'];
    const installed = tools.filter((tool) => findProgram(tool, env));
    if (installed.length > 0) added.PATH = writeShims(reports, installed, preload) + delimiter;
    // A project's own report must still be written, and is read afterwards.
    const hasOwnReport = /junit-?xml/.test(env.PYTEST_ADDOPTS ?? '') || mentions(/junit-?xml/, PYTEST_SETTINGS);
    pytest = hasOwnReport ? undefined : await openPytestPipe(reports);
    if (pytest) added.PYTEST_ADDOPTS = pytest.option;
  }
  writeFileSync(join(reports, NODE_REPORT), '');
  const changed = Object.entries(added).map(([name, text]) => {
    const own = env[name] ?? '';
    return [name, name === 'PATH' ? text + own : own + text];
  });
  const own = { [REPORT_VARIABLE]: join(reports, NODE_REPORT), [ADDED_VARIABLE]: JSON.stringify(added) };
  // When aac itself runs in a test, these would make each runner look like one that a test has started.
  const { PYTEST_CURRENT_TEST, NODE_TEST_CONTEXT, ...outer } = env;
  return { env: { ...outer, ...Object.fromEntries(changed), ...own }, pytest };
}

function textOf(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
}
