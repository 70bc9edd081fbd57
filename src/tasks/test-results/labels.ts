import { redact } from '../../system/redaction/redact.js';
import { type TestResult, testLabel } from './test-result.js';

const NAMED_TESTS = 3;

/** As they are shown and stored. */
export function labelsOf(tests: readonly TestResult[]): string[] {
  return tests.map((test) => redact(testLabel(test)));
}

export function namesText(names: readonly string[], most = NAMED_TESTS): string {
  const quoted = names.slice(0, most).map((name) => `"${name}"`);
  return quoted.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
