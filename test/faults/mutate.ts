import type { dice } from './effort.js';

type Dice = ReturnType<typeof dice>;

const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  0.5,
  -0,
  1e13,
  1e308,
  2 ** 53,
  '',
  '-5',
  'NaN',
  '__proto__',
  'constructor',
  '\x1b[2J\0\ud800',
  [],
  [null],
  [[]],
  {},
  { length: 9 },
];
const ODD_TEXT = [
  '"',
  "'",
  '\n',
  '\r',
  '\t',
  ',',
  ';',
  ':',
  '{',
  '[',
  '- ',
  '&a ',
  '*a',
  '!!',
  '#',
  '\\',
  '\0',
  '\ufeff',
  '1e999',
  '-',
  '__proto__',
  '😀',
];

/** A copy with one value somewhere in it replaced, dropped or moved. */
export function mutateValue(value: unknown, roll: Dice): unknown {
  if (typeof value !== 'object' || value === null || roll.below(8) === 0) return roll.pick(ODD_VALUES);
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const keys = Object.keys(copy);
  if (keys.length === 0) return roll.pick(ODD_VALUES);
  const key = roll.pick(keys);
  const way = roll.below(10);
  copy[key] = way === 0 ? undefined : way === 1 ? copy[roll.pick(keys)] : mutateValue(copy[key], roll);
  return copy;
}

/** A copy with a few characters cut, doubled or put in. */
export function mutateText(text: string, roll: Dice): string {
  let result = text;
  for (let edits = 1 + roll.below(3); edits > 0; edits -= 1) {
    const at = roll.below(result.length + 1);
    const end = at + roll.below(12);
    const middle = roll.pick(['', result.slice(at, end).repeat(2), roll.pick(ODD_TEXT) + result.slice(at, end)]);
    result = result.slice(0, at) + middle + result.slice(end);
  }
  return result;
}
