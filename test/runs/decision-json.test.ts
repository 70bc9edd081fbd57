import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decisionWriter } from '../../src/runs/decision-json.js';

const FIRST = { id: 1, action: 'CONTINUE', confidence: 0.8, reason: 'on_track', fallback: false };

test('writes each decision whole, whatever came before it', () => {
  const change = fc.record(
    {
      id: fc.oneof(fc.nat(), fc.string()),
      action: fc.constant('NUDGE'),
      message: fc.constantFrom(undefined, 'Try "this"'),
      veto: fc.constant(true),
    },
    { requiredKeys: ['id'] },
  );
  const property = fc.property(fc.array(change), (changes) => {
    const write = decisionWriter();
    for (const decision of changes.map((fields) => ({ ...FIRST, ...fields }))) {
      expect(JSON.parse(write(decision))).toEqual(decision);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('is not misled when a caller changes the decision that it was given', () => {
  const write = decisionWriter();
  const given = { ...FIRST };
  write(given);
  given.reason = 'mine';
  expect(JSON.parse(write({ ...FIRST, reason: 'mine' })).reason).toBe('mine');
});
