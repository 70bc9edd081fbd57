/** What one test came to in one run. */
export interface TestResult {
  /** With the names of the groups around it. Names may repeat. */
  name: string;
  /** What holds it: a file, a package or a test binary. Empty where the runner does not say. */
  suite: string;
  /** From the top of the project, where the runner says. */
  file?: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed. */
  message?: string;
  /** It stands for all of its suite, as when a file cannot be loaded. With no suite, it stands for the whole run. Skipped, it has no tests. */
  isWhole?: boolean;
}

export const NAME_SEPARATOR = ' > ';

export function wholeSuite(suite: string, status: TestResult['status'], message?: string): TestResult {
  return { name: suite || 'the test suite', suite, status, message, isWhole: true };
}

/** What a test is known by from run to run. Long numbers in a name are times, ports or IDs. */
export function testKey({ suite, name }: TestResult): string {
  return `${suite}\n${name.replace(/[\da-f]{8}-[\da-f-]{27}|\d{4}-\d\d-\d\dT[\d:.]+|\d{10,}|0x[\da-f]{8,}/g, '#')}`;
}

export function testLabel({ name, file }: Pick<TestResult, 'name' | 'file'>): string {
  return file === undefined || name.includes(file) ? name : `${name} (${file})`;
}

/** Those of `tests` that have no twin in `others`, where each of the others is a twin only once. */
export function without(tests: readonly TestResult[], others: readonly TestResult[]): TestResult[] {
  const left = new Map<string, number>();
  for (const key of others.map(testKey)) left.set(key, (left.get(key) ?? 0) + 1);
  return tests.filter((test) => {
    const twins = left.get(testKey(test)) ?? 0;
    left.set(testKey(test), twins - 1);
    return twins <= 0;
  });
}

/** Those of `tests` that have a twin in `others`. */
export function among(tests: readonly TestResult[], others: readonly TestResult[]): TestResult[] {
  const lone = new Set(without(tests, others));
  return tests.filter((test) => !lone.has(test));
}

export const passedOf = (tests: readonly TestResult[]): TestResult[] =>
  tests.filter((test) => test.status === 'passed');
export const failedOf = (tests: readonly TestResult[]): TestResult[] =>
  tests.filter((test) => test.status === 'failed');
export const ranOf = (tests: readonly TestResult[]): TestResult[] => tests.filter((test) => test.status !== 'skipped');
