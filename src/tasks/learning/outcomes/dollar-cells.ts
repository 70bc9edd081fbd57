import { MAX_AMOUNT } from '../../../../protocol/json.js';

const FORMS = {
  point: { pattern: /^(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:e[+-]?\d+)?$/, grouping: ',', example: '0.25' },
  comma: { pattern: /^(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:e[+-]?\d+)?$/, grouping: '.', example: '0,25' },
};
type Form = keyof typeof FORMS;

export interface DollarsReader {
  expected: string;
  read(cell: string): number | undefined;
}

/** `1,234` alone could be either, so the whole column says whether its decimal mark is a point or a comma. */
export function dollarsReader(cells: readonly string[], delimiter: string): DollarsReader {
  const onlyAs = (form: Form, other: Form): number =>
    cells.filter((cell) => readAs(form, cell) !== undefined && readAs(other, cell) === undefined).length;
  const [points, commas] = [onlyAs('point', 'comma'), onlyAs('comma', 'point')];
  if (points + commas === 0) {
    const isPlain = (cell: string): boolean => !cell.includes(delimiter === ',' ? ',' : '.') || delimiter === '\t';
    return {
      expected: 'dollars that can be read in only one way, such as 0.25 or 1234',
      read: (cell) => (isPlain(cell) ? readAs(cell.includes(',') ? 'comma' : 'point', cell) : undefined),
    };
  }
  const [form, other]: [Form, Form] = commas > points ? ['comma', 'point'] : ['point', 'comma'];
  const isMixed = points > 0 && commas > 0;
  return {
    expected: `dollars, such as ${FORMS[form].example}${isMixed ? ', with one kind of decimal mark in all rows' : ''}`,
    read(cell) {
      const [value, otherValue] = [readAs(form, cell), readAs(other, cell)];
      if (!isMixed) return value;
      return value === undefined || otherValue === undefined || value === otherValue
        ? (value ?? otherValue)
        : undefined;
    },
  };
}

function readAs(form: Form, cell: string): number | undefined {
  const { pattern, grouping } = FORMS[form];
  const bare = cell
    .toLowerCase()
    .replace(/^(?:us\$|\$|usd)\s*|\s*(?:\$|usd)$/, '')
    .replace(/^\+/, '')
    .replace(/(?<=\d)[\s'’](?=\d{3}\b)/g, '');
  if (!/\d/.test(bare) || !pattern.test(bare)) return undefined;
  const value = Number(bare.replaceAll(grouping, '').replace(',', '.'));
  return value <= MAX_AMOUNT ? value : undefined;
}
