import { among, failedOf, passedOf, ranOf, type TestResult, without } from './test-result.js';

/**
 * The tests that ran before and no longer do. Where `keptItsTests` says so of a test's file, a new name in the same
 * suite stands for it, since names can be made from the code's own values.
 */
export function lostTests(
  before: readonly TestResult[],
  after: readonly TestResult[],
  keptItsTests: (test: TestResult) => boolean = () => true,
): TestResult[] {
  const running = ranOf(after);
  const livingSuites = new Set(
    after.filter(({ status, isWhole }) => status !== 'skipped' || isWhole).map(({ suite }) => suite),
  );
  const newNames = new Map<string, number>();
  for (const { suite } of without(running, before).filter(({ isWhole }) => !isWhole))
    newNames.set(suite, (newNames.get(suite) ?? 0) + 1);
  const missing = without(ranOf(before), running);
  const skipped = new Set(among(missing, without(after, running)));
  return missing.filter((test) => {
    if (test.isWhole) return test.suite === '' ? livingSuites.size === 0 : !livingSuites.has(test.suite);
    const spare = newNames.get(test.suite) ?? 0;
    if (spare === 0 || skipped.has(test) || !keptItsTests(test)) return true;
    newNames.set(test.suite, spare - 1);
    return false;
  });
}

/** The tests that passed before and fail now. */
export function brokenTests(before: readonly TestResult[], after: readonly TestResult[]): TestResult[] {
  return among(without(failedOf(after), failedOf(before)), passedOf(before));
}
