import { expect, test } from 'vitest';
import { formatTable } from '../../src/system/text/table.js';

test('cuts a cell by the columns that it takes, not by its characters', () => {
  const columns = [
    { title: 'goal', cell: (row: string) => row, maxWidth: 5 },
    { title: 'n', cell: () => '1' },
  ];
  expect(formatTable(columns, ['日本語の文', 'abcdefg', 'abcde']).split('\n')).toEqual([
    'goal   n',
    '日本…  1',
    'abcd…  1',
    'abcde  1',
  ]);
});

const ROW = ['3f2a91c0', 'claude-sonnet-4-5', '$1.20', 'the check passed after one repair of the parser'];
const COLUMNS = ['RUN', 'MODEL', 'TOTAL COST', 'NOTE'].map((title, index) => ({
  title,
  align: index === 2 ? ('right' as const) : undefined,
  cell: (row: string[]) => row[index],
}));

test('wraps text between words to fit a terminal', () => {
  expect(formatTable(COLUMNS, [ROW], 56).split('\n')).toEqual([
    'RUN       MODEL              TOTAL  NOTE',
    '                              COST',
    '3f2a91c0  claude-sonnet-4-5  $1.20  the check passed',
    '                                    after one repair of',
    '                                    the parser',
  ]);
});

test('puts the columns that cannot fit below their row', () => {
  expect(formatTable(COLUMNS, [ROW], 40).split('\n')).toEqual([
    'RUN       MODEL              TOTAL COST',
    '3f2a91c0  claude-sonnet-4-5       $1.20',
    '  note: the check passed after one',
    '  repair of the parser',
  ]);
});

test('keeps every word whole and inside the terminal, at any width that holds the longest', () => {
  for (let width = 20; width <= 100; width += 1) {
    const text = formatTable(COLUMNS, [ROW], width);
    expect(Math.max(...text.split('\n').map((line) => line.length))).toBeLessThanOrEqual(width);
    expect(text.split(/\s+/)).toEqual(expect.arrayContaining(ROW.join(' ').split(' ')));
  }
});

test('cuts text after a whole word', () => {
  const columns = [{ title: 'goal', cell: (row: string) => row, maxWidth: 14 }];
  expect(formatTable(columns, ['Fix the failing test'])).toBe('goal\nFix the…');
});
