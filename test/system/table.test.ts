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
