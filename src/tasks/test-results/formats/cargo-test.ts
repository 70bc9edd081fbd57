import { type TestResult, wholeSuite } from '../test-result.js';

const BINARY = /^ +(?:Running (?:unittests )?(\S+) \((?:.*[/\\])?(.+)-[\da-f]+(?:\.exe)?\)|Doc-tests (\S+))\r?$/gm;
const STARTS_BINARY = /^running \d+ tests?\r?$/m;
/** A test's own output may stand between its name and its outcome. */
const OUTCOME = /^test (.+?) \.\.\. (?:(?:(?!^test )[\s\S])*?\n)??(ok|FAILED|ignored)(?:, .*)?\r?$/gm;
const MESSAGE = /^---- (.+) stdout ----\r?\n([\s\S]*?)(?=^---- |^failures:)/gm;
const DOCTEST = /^(\S+) - .*\(line \d+\)/;
const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** Reads what `cargo test` printed. Cargo names each binary on stderr, and the binary lists its tests on stdout. */
export function readCargoTest(output: string, errors: string): TestResult[] {
  const binaries = [...errors.matchAll(BINARY)];
  const parts = output.split(STARTS_BINARY).slice(1);
  const tests = parts.flatMap((part, index) => {
    // A binary with a harness of its own prints no list, and then the two cannot be paired.
    const [, source, binary = '', documented] = (binaries.length === parts.length && binaries[index]) || [];
    const suite = source ? `${binary} ${source}` : documented ? `${documented} doc-tests` : '';
    const messages = new Map([...part.matchAll(MESSAGE)].map(([, name, text]) => [name, text?.trim()]));
    const own = [...part.matchAll(OUTCOME)].map(([, given = '', outcome]): TestResult => {
      const name = given.replace(/ - should panic$/, '');
      return {
        name: name.replace(/ ?\(line \d+\)/, ''),
        suite,
        file: DOCTEST.exec(name)?.[1] ?? source,
        status: STATUSES[outcome as keyof typeof STATUSES],
        message: messages.get(name),
      };
    });
    return /^test result: /m.test(part) ? own : [...own, wholeSuite(suite, 'failed', 'it ended before its last test')];
  });
  const doesNotBuild = parts.length === 0 && /^error: could not compile/m.test(errors);
  if (doesNotBuild) return [wholeSuite('', 'failed', errors.slice(errors.search(/^error/m)))];
  return tests.length === 0 && parts.length > 0 ? [wholeSuite('', 'skipped')] : tests;
}
