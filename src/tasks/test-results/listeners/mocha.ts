import { NAME_SEPARATOR, type TestResult } from '../test-result.js';
import { type EventListener, messageOfFailure, type Report, stopReportingInChildren } from './report.js';

const STATUSES = new Map<unknown, TestResult['status']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['pending', 'skipped'],
]);

interface Runnable {
  type?: string;
  file?: string;
  titlePath?(): string[];
}

/** Follows the events of mocha's `Runner`, as its reporters do. */
export function listenToMocha(report: Report): EventListener {
  return (emitter, event, [test, error]) => {
    const status = STATUSES.get(event);
    if ((status === undefined && event !== 'start') || !('runSuite' in emitter && 'grepTotal' in emitter)) return;
    if (status === undefined) return stopReportingInChildren();
    const runnable = test as Runnable;
    report({
      name: runnable.titlePath?.().join(NAME_SEPARATOR) ?? '',
      file: runnable.file ?? undefined,
      status,
      message: status === 'failed' ? messageOfFailure(error) : undefined,
      // A hook that fails takes the tests after it along.
      isWhole: (status === 'failed' && runnable.type !== 'test') || undefined,
    });
  };
}
