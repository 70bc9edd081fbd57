import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseObject } from '../../../protocol/json.js';
import { NODE_REPORT } from './equip.js';
import { readCargoTest } from './formats/cargo-test.js';
import { readGoTest } from './formats/go-test.js';
import type { FileOfClass } from './formats/junit.js';
import { reportsWritten } from './report-files.js';
import { NAME_SEPARATOR, type TestResult } from './test-result.js';

const KEPT_MESSAGE = 1000;
/** Not worth the time to parse, once its tests have been heard. */
const NODE_TEST_TAP = /^TAP version 13\r?\n(?:(?!^TAP version)[\s\S])*?^# duration_ms .*/gm;
const READERS = { go: readGoTest, cargo: readCargoTest };

/** What a finished command has left. */
export interface Traces {
  line: string;
  cwd: string;
  root: string;
  reports: string;
  startedMs: number;
  stdout: string;
  stderr: string;
  pytest: string;
}

/** Every test that a command ran, each from the best source that has it. */
export async function collect(traces: Traces): Promise<TestResult[]> {
  const { line, cwd, root, reports, startedMs } = traces;
  const [stdout, stderr] = [stripVTControlCharacters(traces.stdout), stripVTControlCharacters(traces.stderr)];
  const inProject = relativeTo(root);
  const heard = readFileSync(join(reports, NODE_REPORT), 'utf8')
    .split('\n')
    .flatMap((text) => (parseObject(text) as TestResult | undefined) ?? []);
  const compiled = Object.entries(READERS).flatMap(([tool, read]) => {
    const records = readdirSync(reports).filter((name) => name.startsWith(`${tool}-`) && name.endsWith('.out'));
    const text = (name: string): string => stripVTControlCharacters(readFileSync(join(reports, name), 'utf8'));
    // A program that was started by its full path has left only what it printed.
    if (records.length === 0) return heard.length > 0 ? [] : unlessOnlyFailures(read(stdout, stderr));
    return records.flatMap((name) => read(text(name), text(name.replace(/out$/, 'err'))));
  });
  const tests = [...heard, ...compiled].map(inProject);
  const add = async (text: string, mayRepeat: boolean): Promise<void> => {
    const known = mayRepeat ? new Set(tests.flatMap(shortNames)) : new Set();
    for (const found of await readReports(text, fileOfClassIn(cwd))) {
      const own = found.map(inProject);
      if (!isRetold(own, known)) for (const test of own) tests.push(test);
    }
  };
  await add(traces.pytest, false);
  await add(heard.length > 0 ? stdout.replace(NODE_TEST_TAP, '') : stdout, true);
  const hasResults = tests.length > 0;
  for (const text of reportsWritten(line, cwd, startedMs, hasResults ? undefined : cwd)) await add(text, hasResults);
  return tests;
}

/** The parsers are large, and most runs need neither. */
async function readReports(text: string, fileOf: FileOfClass): Promise<TestResult[][]> {
  if (text.includes('<testsuite')) return (await import('./formats/junit.js')).readJunit(text, fileOf);
  return /^(not )?ok\b/m.test(text) ? (await import('./formats/tap.js')).readTap(text) : [];
}

/** Without `-v`, Go lists only what failed, and a fix would look like a test that vanished. */
function unlessOnlyFailures(tests: TestResult[]): TestResult[] {
  return tests.some(({ status }) => status === 'passed') ? tests : [];
}

/** Whether a report is only a runner's own account of tests that aac has heard already. */
function isRetold(tests: readonly TestResult[], known: ReadonlySet<unknown>): boolean {
  const isKnown = (name: string): boolean => known.has(name) || known.has(name.split(NAME_SEPARATOR).at(-1)?.trim());
  return tests.filter(({ name }) => isKnown(name)).length * 2 >= tests.length;
}

function shortNames({ name, file }: TestResult): (string | undefined)[] {
  const parts = name.split(NAME_SEPARATOR);
  return [parts.at(-1), parts.join(' '), file];
}

/** Runs in different folders must name a test alike. */
function relativeTo(root: string): (test: TestResult) => TestResult {
  const real = realpathSync(root);
  const strip = (text: string): string => text.replaceAll(real + sep, '').replaceAll(root + sep, '');
  const pathOf = (path: string): string =>
    (isAbsolute(path) ? relative(real, strip(path) === path ? path : join(real, strip(path))) : path).replaceAll(
      sep,
      '/',
    );
  return (test) => ({
    ...test,
    name: strip(String(test.name)),
    suite: pathOf(test.suite),
    file: test.file && pathOf(test.file),
    message: test.status === 'failed' ? strip(withoutFrames(test.message ?? '')).slice(0, KEPT_MESSAGE) : undefined,
  });
}

function withoutFrames(message: string): string {
  return stripVTControlCharacters(message)
    .replace(/^\s+at .*(node_modules|node:|<anonymous>\)).*\n?/gm, '')
    .trim();
}

/** A JUnit class is a path, or in Python a module's dotted name followed by classes. */
function fileOfClassIn(cwd: string): FileOfClass {
  const isFile = (path: string): boolean => existsSync(join(cwd, path)) && statSync(join(cwd, path)).isFile();
  return (name) => {
    if (isFile(name)) return { file: join(cwd, name), groups: [] };
    const parts = name.split('.');
    const length = parts.findLastIndex((_, index) => isFile(`${parts.slice(0, index + 1).join('/')}.py`)) + 1;
    return length > 0
      ? { file: join(cwd, `${parts.slice(0, length).join('/')}.py`), groups: parts.slice(length) }
      : undefined;
  };
}
