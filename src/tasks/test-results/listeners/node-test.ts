import { fileURLToPath } from 'node:url';
import { NAME_SEPARATOR } from '../test-result.js';
import { type EventListener, messageOfFailure, type Report, stopReportingInChildren } from './report.js';

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  skip?: unknown;
  todo?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

/** Follows the events of node:test's `TestsStream`. */
export function listenToNodeTest(report: Report): EventListener {
  const groups: string[] = [];
  return (emitter, event, [data]) => {
    if (typeof event !== 'string' || !event.startsWith('test:') || emitter.constructor.name !== 'TestsStream') return;
    const { name, nesting, file = process.argv[1], skip, todo, details } = data as TestEvent;
    if (event === 'test:enqueue') stopReportingInChildren();
    if (event === 'test:start') groups[nesting] = name;
    if (event !== 'test:pass' && event !== 'test:fail') return;
    const error = details?.error?.failureType === 'subtestsFailed' ? undefined : details?.error;
    if (details?.type === 'suite' && error === undefined) return;
    report({
      name: [...groups.slice(0, nesting), name].join(NAME_SEPARATOR),
      file: file?.startsWith('file:') ? fileURLToPath(file) : file,
      status: skip !== undefined || todo !== undefined ? 'skipped' : error ? 'failed' : 'passed',
      message: error && messageOfFailure(error.cause ?? error),
      isWhole: details?.type === 'suite' || undefined,
    });
  };
}
