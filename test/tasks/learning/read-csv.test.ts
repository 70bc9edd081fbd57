import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SetupError } from '../../../src/system/setup-error.js';
import { parseOutcomes } from '../../../src/tasks/learning/outcomes/read-csv.js';

const HEADER = 'task_id,model,resolved,cost_usd\n';
const read = (text: string) => parseOutcomes(text, 'o.csv');
const costs = (delimiter: string, ...cells: string[]) =>
  read(
    HEADER.replaceAll(',', delimiter) + cells.map((cell) => ['a', 'm', 1, `"${cell}"\n`].join(delimiter)).join(''),
  ).map((row) => row.cost_usd);

test.each([
  ['plain', `${HEADER}a,m,1,0.25\nb,m,0,1.5\n`],
  ['semicolons and decimal commas', 'task_id;model;resolved;cost_usd\na;m;1;0,25\nb;m;0;1,5'],
  ['tabs and CR', 'task_id\tmodel\tresolved\tcost_usd\ra\tm\t1\t0.25\rb\tm\t0\t1.5\r'],
  ['a BOM, CRLF and blank rows', '\uFEFFtask_id,model,resolved,cost_usd\r\n\r\na,m,1,0.25\r\n,,,\r\nb,m,0,1.5\r\n'],
  ['title rows', `sep=,\nThe 5" model, by task\n\n${HEADER}a,m,1,0.25\nb,m,0,1.5\n`],
  ['other letter case', 'Task ID,MODEL,Resolved,Cost (USD)\na,m,TRUE,0.25\nb,M,No,1.5\n'],
  [
    'other columns, in another order',
    'cost_usd,note,resolved,model,task_id\n$0.25,"x,\ny",yes,m,a\n 1.5 ,,false,m,b\n',
  ],
  ['two files joined', `${HEADER}a,m,1,2.5e-1\n${HEADER}b,m,0,1.5\n`],
])('reads the same with %s', (_, text) => {
  expect(read(text)).toEqual([
    { task_id: 'a', model: 'm', resolved: true, cost_usd: 0.25 },
    { task_id: 'b', model: 'm', resolved: false, cost_usd: 1.5 },
  ]);
});

test('the column decides what 1,234 means', () => {
  expect(costs(',', '1,234', '0.5')).toEqual([1234, 0.5]);
  expect(costs(',', '1,234', '0,5', '1.234,5')).toEqual([1.234, 0.5, 1234.5]);
  expect(costs(';', '1,234', '2')).toEqual([1.234, 2]);
  expect(costs(';', '0.5', '0,25')).toEqual([0.5, 0.25]);
  expect(() => costs(',', '1,234')).toThrow(/row 2: cost_usd: .*only one way/);
  expect(() => costs(';', '0.5', '0,25', '1,234')).toThrow(/row 4: cost_usd: .*one kind of decimal mark/);
});

test.each([
  ['Title\ntask_id,model,cost_usd\na,m,1', 'row 2: the header has no column resolved'],
  ['task_id,model,resolved,cost_usd,Model\n', 'row 1: the header has the column model twice'],
  [`Title\n\n${HEADER}a,m,1,1\n\nb,m,maybe,1`, 'row 6: resolved: expected true, yes, 1, false, no or 0, not "maybe"'],
  [`${HEADER}a,m,1,0.5\nb,m,1,-1`, 'row 3: cost_usd: expected dollars, such as 0.25, not "-1"'],
  [`${HEADER}a,m,1,0.5\nb,m,1,1e999`, 'row 3: cost_usd'],
  [`${HEADER}a,m,1`, 'but it is empty'],
  [`${HEADER}a,m,1,0,25`, 'row 2: it has 5 cells, but the header has 4'],
  [`${HEADER}a,"m,1,1`, 'line 2'],
  [HEADER, 'no rows below the header'],
  ['', 'no header'],
])('names what is wrong with %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a damaged file gives sound rows or a plain error', () => {
  const piece = fc.constantFrom(...'am10,;"\n\r\t.-e$ ', 'a,m,1,0.5\n', HEADER);
  const check = (pieces: string[]) => {
    let rows = [];
    try {
      rows = read(pieces.join(''));
    } catch (error) {
      expect(error).toBeInstanceOf(SetupError);
    }
    expect(rows.every(({ cost_usd }) => Number.isFinite(cost_usd) && cost_usd >= 0)).toBe(true);
  };
  const file = fc.tuple(fc.array(piece, { maxLength: 4 }), fc.array(piece, { maxLength: 12 }));
  fc.assert(
    fc.property(file, ([title, rest]) => check([...title, '\n', HEADER, 'a,m,1,', ...rest])),
    { seed: 1, numRuns: 300 },
  );
});
