import { asString, parseObject } from '../../../../protocol/json.js';
import { type TestResult, wholeSuite } from '../test-result.js';

const SPEAKER = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)/;
const OUTCOME = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE_END = /^(ok {2}|FAIL)\t(\S+)/;
const NO_TESTS = /^\? +\t(\S+)\t\[no test files\]/;
const STATUSES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

/** Reads what `go test -v` or `go test -json` printed. `errors` is its stderr, where the compiler speaks. */
export function readGoTest(output: string, errors: string): TestResult[] {
  const tests: TestResult[] = [];
  let [outcomes, said, speaker] = [[] as [string, TestResult['status']][], new Map<string, string>(), ''];
  for (const line of asText(output).split(/\r?\n/)) {
    const [speaks, outcome, end] = [SPEAKER.exec(line), OUTCOME.exec(line), PACKAGE_END.exec(line)];
    const untested = NO_TESTS.exec(line)?.[1];
    if (outcome) outcomes.push([outcome[2] ?? '', STATUSES[outcome[1] as keyof typeof STATUSES]]);
    if (speaks || outcome) speaker = speaks?.[1] ?? outcome?.[2] ?? '';
    else if (untested) tests.push(wholeSuite(untested, 'skipped'));
    else if (end) {
      const own = testsOfPackage(end[2] ?? '', outcomes, said);
      const brokeOff = end[1] === 'FAIL' && own.every(({ status }) => status !== 'failed');
      tests.push(...own, ...(brokeOff ? [wholeSuite(end[2] ?? '', 'failed', errors || said.get(speaker))] : []));
      [outcomes, said, speaker] = [[], new Map(), ''];
    } else if (line !== 'FAIL') said.set(speaker, `${said.get(speaker) ?? ''}${line.trim()}\n`);
  }
  return tests;
}

function testsOfPackage(
  suite: string,
  outcomes: readonly [string, TestResult['status']][],
  said: ReadonlyMap<string, string>,
): TestResult[] {
  const failed = outcomes.flatMap(([name, status]) => (status === 'failed' ? name : []));
  return outcomes.map(([name, status]) => {
    const message = said.get(name)?.trim();
    const isOnlyItsParts = status === 'failed' && !message && failed.some((other) => other.startsWith(`${name}/`));
    if (status !== 'failed' || isOnlyItsParts) return { name, suite, status: isOnlyItsParts ? 'passed' : status };
    // Go names a test's file only in its messages.
    return { name, suite, status, message, file: /[\w.-]+_test\.go(?=:\d)/.exec(message ?? '')?.[0] };
  });
}

/** The events of packages that run side by side are interleaved. */
function asText(output: string): string {
  const byPackage = new Map<string | undefined, string>();
  for (const line of output.split('\n')) {
    const event = line.startsWith('{"') ? parseObject(line) : undefined;
    const [name, text] = event?.Action ? [asString(event.Package), asString(event.Output)] : [undefined, `${line}\n`];
    byPackage.set(name, (byPackage.get(name) ?? '') + (text ?? ''));
  }
  return [...byPackage.values()].join('');
}
