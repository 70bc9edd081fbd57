import { redact } from '../../system/redaction/redact.js';
import { type TestResult, testLabel } from './test-result.js';

/** As they are shown and stored. */
export function labelsOf(tests: readonly TestResult[]): string[] {
  return tests.map((test) => redact(testLabel(test)));
}
