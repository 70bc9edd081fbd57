import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainLine } from '../../src/system/text/plain-text.js';
import { layOut } from '../../src/view/layout.js';
import { createPainter } from '../../src/view/paint.js';

const text = fc
  .array(fc.constantFrom('a', 'B', 'AA', ' ', '$&', '31m', '✓', '…', 'some longer text', '日本', '😀'), {
    maxLength: 4,
  })
  .map((parts) => plainLine(parts.join('')));
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const cell = fc.record({
  text,
  tone: optional(fc.constantFrom('dim', 'red')),
  width: fc.oneof(fc.constant(undefined), fc.integer({ min: 1, max: 20 })),
  align: fc.constantFrom(undefined, 'right'),
});
const row = fc
  .tuple(fc.array(cell, { maxLength: 5 }), fc.nat(5))
  .map(([cells, growing]) => cells.map((one, place) => (place === growing ? { ...one, grow: true } : one)));

test.each([true, false])('a row that is filled in reads as Ink would lay it out (colours: %s)', (hasColours) => {
  const paint = createPainter(hasColours);
  const isAlike = fc.property(
    fc.array(row, { minLength: 1, maxLength: 3 }),
    fc.constantFrom(3, 20, 80),
    (rows, columns) => {
      expect(paint(rows, columns)).toEqual(layOut(rows, columns, hasColours));
    },
  );
  fc.assert(isAlike, { seed: 1, numRuns: 200 });
});

test('rows of one shape keep their own text', () => {
  const paint = createPainter(false);
  const rows = ['first text', 'other text'].map((words) => [{ text: words, width: 6 }, { text: words.slice(0, 1) }]);
  expect(paint(rows, 20)).toEqual(['first… f', 'other… o']);
});
