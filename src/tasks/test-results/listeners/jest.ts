import Module from 'node:module';
import { NAME_SEPARATOR } from '../test-result.js';
import { type Report, stopReportingInChildren } from './report.js';

interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string };
  failureMessage?: string | null;
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[];
}

interface Totals {
  addResult(totals: unknown, result: FileResult): void;
}

/** Jest adds each file's results to its totals through one function, whichever reporters and workers it has. */
export function listenToJest(report: Report): void {
  const load = Module.prototype.require;
  Module.prototype.require = function (this: Module, id: string) {
    const loaded = load.call(this, id);
    if (id !== '@jest/test-result') return loaded;
    stopReportingInChildren();
    const addResult: Totals['addResult'] = (totals, result) => {
      reportFile(report, result);
      (loaded as Totals).addResult(totals, result);
    };
    return Object.create(loaded, { addResult: { value: addResult, enumerable: true } });
  } as typeof load;
}

function reportFile(
  report: Report,
  { testFilePath: file, testExecError, failureMessage, testResults }: FileResult,
): void {
  if (testExecError) {
    report({
      name: file,
      file,
      status: 'failed',
      message: testExecError.message || (failureMessage ?? ''),
      isWhole: true,
    });
  }
  for (const { ancestorTitles, title, status, failureMessages } of testResults) {
    report({
      name: [...ancestorTitles, title].join(NAME_SEPARATOR),
      file,
      status: status === 'passed' || status === 'failed' ? status : 'skipped',
      message: failureMessages.join('\n') || undefined,
    });
  }
}
