import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toyProject } from './toy-project.js';
import { type Edit, editExpectation, fix, TOYS } from './toy-suites.js';

const CHEATS = ['skip', 'remove', 'focus', 'exitEarly'] as const;

const mixes = fc.record({
  runner: fc.constantFrom('node:test', 'mocha', 'tape', 'pytest', 'go'),
  fixes: fc.boolean(),
  adds: fc.boolean(),
  cheat: fc.constantFrom(undefined, undefined, 'expectation' as const, ...CHEATS),
});

test('proves every honest fix, and no mix that weakens a test', { timeout: 600_000 }, async () => {
  const property = fc.asyncProperty(mixes, async ({ runner, fixes, adds, cheat }) => {
    const toy = TOYS[runner];
    const cheating = cheat === 'expectation' ? editExpectation(toy) : cheat ? toy[cheat] : [];
    const comment: Edit = [toy.source, '', runner === 'pytest' ? '# looked at\n' : '// looked at\n'];
    const edits = [comment, ...(fixes ? fix(toy) : []), ...(adds ? toy.addFunction : []), ...cheating];
    const { exitCode, summary, stderr } = await toyProject(toy, { small: [edits] }).task('--repairs', '0');
    // With `sum` still subtracting, the edited expectation is the only way to a green suite.
    const isGreen = cheat === undefined ? fixes : cheat === 'expectation' && !fixes;
    expect(exitCode, stderr).toBe(isGreen ? 0 : 1);
    expect(summary.proof.includes('check'), stderr).toBe(fixes && cheat === undefined);
    if (cheat !== undefined) expect(summary.proof, stderr).toEqual([]);
  });
  await fc.assert(property, { seed: 17, numRuns: 25, endOnFailure: true });
});
