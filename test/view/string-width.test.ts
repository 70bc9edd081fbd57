import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import quickWidth from '../../scripts/lazy-string-width.mjs';

test('measures the signs of the view as string-width does, coloured or not', () => {
  for (const sign of 'a ~·×…›↳≥─█░■◆✓✗⠇⠋⠏⠙⠦⠧⠴⠸⠹⠼') {
    for (const text of [sign, `\x1b[32m${sign} ok\x1b[39m`]) expect(quickWidth(text)).toBe(stringWidth(text));
  }
});
