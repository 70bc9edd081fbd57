import { isNarrow } from '../system/text/narrow.js';
import { plainLine } from '../system/text/plain-text.js';
import { layOut } from './layout.js';
import type { Row } from './row.js';

export type Painter = (rows: readonly Row[], columns: number) => string[];

const MAX_LAYOUTS = 500;
/** One for each cell of a row. No escape sequence of a colour holds a capital. */
const MARKS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const RUN_OF_MARKS = /([A-Z])\1*/g;

/** Ink is most of the view's cost, so it lays out each shape of row once, and the text is filled in afterwards. */
export function createPainter(hasColours: boolean): Painter {
  const layouts = new Map<string, string>();
  return (rows, columns) => {
    if (layouts.size > MAX_LAYOUTS) layouts.clear();
    const lines = rows.map((cells) => {
      const row = cells.map((cell) => ({ ...cell, text: plainLine(cell.text) }));
      const shape = shapeOf(row);
      return { row, shape, key: JSON.stringify([columns, shape]) };
    });
    const unknown = [...new Map(lines.map(({ key, shape }) => [key, shape]))].filter(([key]) => !layouts.has(key));
    const fresh =
      unknown.length === 0
        ? []
        : layOut(
            unknown.map(([, shape]) => shape),
            columns,
            hasColours,
          );
    for (const [place, [key]] of unknown.entries()) layouts.set(key, fresh[place] ?? '');
    return lines.map(({ row, shape, key }) => {
      const layout = layouts.get(key) ?? '';
      return shape === row ? layout : filled(layout, row);
    });
  };
}

/** The row with marks for its text. Where a character's width is in doubt, a row is its own shape. */
function shapeOf(row: Row): Row {
  if (row.length > MARKS.length || !row.every(({ text }) => isNarrow(text))) return row;
  return row.map((cell, place) => ({ ...cell, text: MARKS.charAt(place).repeat(cell.text.length) }));
}

function filled(layout: string, row: Row): string {
  return layout
    .replace(RUN_OF_MARKS, (run, mark) => row[MARKS.indexOf(mark)]?.text.slice(0, run.length) ?? '')
    .trimEnd();
}
