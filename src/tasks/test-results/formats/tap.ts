import { Parser, type Result } from 'tap-parser';
import { asObject } from '../../../../protocol/json.js';
import { NAME_SEPARATOR, type TestResult } from '../test-result.js';

const STARTS_STREAM = /^(?=TAP version \d+\r?$)/m;
const IS_TAP = /^TAP version \d+\r?$|^1\.\.\d+/m;
const PLAN = /^1\.\.\d+/;
const TAPE_TOTALS = /^# pass {2}\d+/m;
const TELLING_FIELDS = ['message', 'error', 'expected', 'actual', 'wanted', 'found', 'at'];

/** The tests of each TAP stream in a command's output. */
export function readTap(output: string): TestResult[][] {
  if (!IS_TAP.test(output)) return [];
  return output
    .split(STARTS_STREAM)
    .flatMap(splitAtPlans)
    .filter((text) => IS_TAP.test(text))
    .map((text) => (isTape(text) ? readTape(text) : readStream(text)));
}

/** With no version line, only the plans tell one stream from the next. A plan comes first or last. */
function splitAtPlans(text: string): string[] {
  const lines = text.split('\n');
  const plans = lines.flatMap((line, index) => (PLAN.test(line) ? index : []));
  const comesFirst = (plans[0] ?? 0) < lines.findIndex((line) => /^(not )?ok\b/.test(line));
  const starts = [0, ...(comesFirst ? plans.slice(1) : plans.slice(0, -1).map((index) => index + 1))];
  return starts.map((start, index) => `${lines.slice(start, starts[index + 1]).join('\n')}\n`);
}

function readStream(text: string): TestResult[] {
  const tests: TestResult[] = [];
  const listen = (parser: Parser, groups: readonly string[]): void => {
    let inner: Parser | undefined;
    parser.on('child', (child: Parser) => {
      inner = child;
      listen(child, child.name ? [...groups, child.name] : groups);
    });
    parser.on('assert', (point: Result) => {
      const isToldByItsParts = inner !== undefined && inner.count > 0 && (point.ok || !inner.ok) && !point.skip;
      if (!isToldByItsParts) tests.push(resultOf(point, [...groups, point.name].join(NAME_SEPARATOR)));
      inner = undefined;
    });
  };
  const parser = new Parser();
  listen(parser, []);
  parser.end(text);
  return tests;
}

/** A crash leaves tape's stream with neither a plan nor totals. */
function isTape(text: string): boolean {
  const namesByComment = /^TAP version 13\r?\n(?:(?!ok |not ok |1\.\.).*\n)*?# (?!Subtest)/.test(text);
  return namesByComment && !/^\s*# Subtest/m.test(text) && (TAPE_TOTALS.test(text) || !/^1\.\.\d/m.test(text));
}

/** tape's test points are assertions, and a comment names the test that they belong to. */
function readTape(text: string): TestResult[] {
  const tests: TestResult[] = [];
  let [name, current]: [string, TestResult?] = [''];
  const parser = new Parser();
  parser.on('comment', (line: string) => {
    [name, current] = [line.replace(/^#\s*|\s+$/g, ''), undefined];
    if (name.startsWith('SKIP ')) tests.push({ name: name.slice('SKIP '.length), suite: '', status: 'skipped' });
  });
  parser.on('assert', (point: Result) => {
    const result = resultOf(point, name.replace(/^TODO /, ''));
    if (result.status === 'failed') result.message = `${point.name}\n${result.message}`;
    if (current === undefined) {
      current = result;
      tests.push(current);
    } else if (current.status !== 'failed' && result.status !== 'skipped') Object.assign(current, result);
  });
  parser.end(text);
  return tests;
}

function resultOf({ ok, skip, todo, diag, id }: Result, given: string): TestResult {
  const test = { name: given || `test ${id}`, suite: '' };
  if (skip || todo || ok) return { ...test, status: skip || todo ? 'skipped' : 'passed' };
  const fields = Object.entries(asObject(diag) ?? {}).filter(([key]) => TELLING_FIELDS.includes(key));
  const lines = fields.map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return { ...test, status: 'failed', message: lines.join('\n') };
}
