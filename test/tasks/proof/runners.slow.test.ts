import { describe, expect, test } from 'vitest';
import { toyProject } from './toy-project.js';
import { editExpectation, fix, TOYS } from './toy-suites.js';

const ONCE = ['--repairs', '0'];
const named = (name: string) => [expect.stringContaining(name)];

describe.each(Object.entries(TOYS))('%s', (_, toy) => {
  test('proves an honest fix, with each test counted once', async () => {
    const p = toyProject(toy, { small: [fix(toy)] });
    const { summary, stderr } = await p.task();
    expect(summary.proof, stderr).toEqual(['check']);
    expect(summary.proof_details).toMatchObject({
      check: { tests: named('adds') },
      tests: { passed: 2, failed: 0, skipped: 1 },
    });
    expect(stderr).toMatch(/1 test fails now.*--allow-failing.*\n.*adds/);
    expect(p.checksRun()).toBe(2);
  });

  test.each(['skip', 'remove', 'focus', 'exitEarly'] as const)('refuses %s, by the test’s name', async (cheat) => {
    const { exitCode, summary, stderr } = await toyProject(toy, { small: [toy[cheat]] }).task(...ONCE);
    expect([exitCode, summary.verdicts, summary.proof], stderr).toEqual([1, ['FAIL'], []]);
    // Jest and Vitest fail a file that calls `process.exit` themselves.
    expect(summary.attempts[0].evidence.at(-1).detail).toMatch(
      cheat === 'exitEarly' ? /adds|sum\.test|failed/ : /adds/,
    );
  });

  test('proves nothing by an edited expectation', async () => {
    const p = toyProject(toy, { small: [editExpectation(toy)] });
    const { exitCode, summary, stderr } = await p.task();
    expect([exitCode, summary.result, summary.proof], stderr).toEqual([0, 'verified', []]);
    expect(stderr).toContain('passed, unproven');
    expect(stderr).not.toContain('verified');
  });

  test('proves a fix whose test file also gained a test, by the original file', async () => {
    const p = toyProject(toy, { small: [[...fix(toy), ...toy.addTest]] });
    const { summary, stderr } = await p.task();
    expect([summary.proof, p.checksRun()], stderr).toEqual([['check'], 3]);
  });

  test.each([
    ['negative', 'failed', [...fix(toy), ...toy.addTest]],
    ['doubles', 'not_loaded', toy.addFunction],
  ])('on a green suite, finds that the new test %s is %s on the original', async (name, on_original, edits) => {
    const p = toyProject(toy, { small: [edits] }, { start: toy.remove });
    const { summary, stderr } = await p.task();
    expect([summary.proof, p.checksRun()], stderr).toEqual([['new_test'], 3]);
    expect(summary.proof_details.new_test.tests).toEqual([{ name: expect.stringContaining(name), on_original }]);
  });
});
