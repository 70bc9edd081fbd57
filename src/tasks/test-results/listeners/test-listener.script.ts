// Every Node process of a check loads this first. Naming a reporter instead would replace or break the project's own.
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listenToJest } from './jest.js';
import { listenToMocha } from './mocha.js';
import { listenToNodeTest } from './node-test.js';
import { messageOfFailure, REPORT_VARIABLE, type Report, reportTo, stopReportingInChildren } from './report.js';
import { addVitestReporter } from './vitest.js';

const [, program = ''] = process.argv;
const path = process.env[REPORT_VARIABLE];
// `node --test` only passes on what its children report.
const isRelay = process.execArgv.includes('--test') && !/isolation[= ]none/.test(process.execArgv.join(' '));

if (path !== undefined && !isRelay) listen(path);

function listen(path: string): void {
  if (/[/\\]vitest(\.mjs)?$/.test(program)) {
    addVitestReporter(join(dirname(__filename), 'vitest-reporter.mjs'));
    return;
  }
  const isTestFile = process.env.NODE_TEST_CONTEXT !== undefined;
  if (isTestFile) stopReportingInChildren();
  const statuses = new Set<string>();
  const report: Report = (result) => {
    statuses.add(result.status);
    reportTo(path)(result);
  };
  listenToJest(report);
  const listeners = [listenToNodeTest(report), listenToMocha(report)];
  const { emit } = EventEmitter.prototype;
  EventEmitter.prototype.emit = function (this: EventEmitter, name: string | symbol, ...args: unknown[]) {
    for (const listener of listeners) listener(this, name, args);
    return emit.call(this, name, ...args);
  };

  const sizeAtStart = statSync(path, { throwIfNoEntry: false })?.size;
  let message: string | undefined;
  process.on('uncaughtExceptionMonitor', (error) => {
    message = messageOfFailure(error);
  });
  process.on('exit', (code) => {
    const whole = { name: program, file: program, isWhole: true, message };
    if (code === 0) {
      if (!isTestFile || statuses.size > 0) return;
      // Node counts such a file as a passing test, which is right only for a plain script.
      report(usesNodeTest() ? { name: program, file: program, status: 'skipped' } : { ...whole, status: 'passed' });
    } else if (/[/\\]_?mocha(\.js)?$/.test(program)) {
      const ranNothing = statSync(path, { throwIfNoEntry: false })?.size === sizeAtStart;
      if (ranNothing) report({ ...whole, name: 'the test suite', file: undefined, status: 'failed' });
    } else if (!statuses.has('failed') && (isTestFile || usesNodeTest())) report({ ...whole, status: 'failed' });
  });
}

function usesNodeTest(): boolean {
  return existsSync(program) && statSync(program).isFile() && /['"]node:test['"]/.test(readFileSync(program, 'utf8'));
}
