import stringWidth from 'string-width';
import { plainLine } from './plain-text.js';
import { cutToWidth, terminalWidth, wrapped, wrappedLines } from './wrap.js';

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  align?: 'right';
  /** Wider cells are cut. In a narrow terminal this column is cut further, and not wrapped. */
  maxWidth?: number;
}

/** Text in a narrower column is harder to read than on a line of its own. */
const LEAST_TEXT_WIDTH = 20;

interface Span {
  least: number;
  most: number;
}

/**
 * Aligned columns for a terminal. Every cell is made plain text. In a narrow terminal, text wraps between words, and
 * the last columns go on a line below each row if they still do not fit.
 */
export function formatTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  width: number = terminalWidth(),
): string {
  const body = rows.map((row) =>
    columns.map(({ cell, maxWidth }) => cutToWidth(plainLine(cell(row)), maxWidth ?? Infinity)),
  );
  const cellsAt = (index: number): string[] => body.map((cells) => cells[index] ?? '');
  const { widths, gap } = layOut(
    columns.map((column, index) => spanOf(column, cellsAt(index))),
    width,
  );

  const pad = (text: string, index: number): string => {
    const space = ' '.repeat(Math.max(0, (widths[index] ?? 0) - stringWidth(text)));
    return columns[index]?.align === 'right' ? space + text : text + space;
  };
  const inGrid = (cells: readonly string[]): string[] => {
    const stacks = widths.map((room, index) => {
      const text = cells[index] ?? '';
      return columns[index]?.maxWidth ? [cutToWidth(text, room)] : wrappedLines(text, room);
    });
    const height = Math.max(...stacks.map((stack) => stack.length));
    const lineAt = (line: number): string[] => stacks.map((stack, index) => pad(stack[line] ?? '', index));
    return Array.from({ length: height }, (_, line) => lineAt(line).join(' '.repeat(gap)).trimEnd());
  };
  const below = (cells: readonly string[]): string[] => {
    const rest = columns.flatMap(({ title }, index) =>
      index >= widths.length && cells[index] ? `${title && `${title.toLowerCase()}: `}${cells[index]}` : [],
    );
    return rest.length > 0 ? [wrapped(`  ${rest.join(' · ')}`, width)] : [];
  };
  const titles = columns.map(({ title }) => title);
  return [...inGrid(titles), ...body.flatMap((cells) => [...inGrid(cells), ...below(cells)])].join('\n');
}

function spanOf<Row>({ title, align, maxWidth }: Column<Row>, cells: readonly string[]): Span {
  const widest = (texts: readonly string[]): number =>
    texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
  const whole = widest(cells);
  const words = cells.flatMap((cell) => cell.split(' ', maxWidth ? 1 : undefined));
  const leastOfCells = align === 'right' ? whole : Math.max(widest(words), Math.min(whole, LEAST_TEXT_WIDTH));
  return { least: Math.max(leastOfCells, widest(title.split(' '))), most: Math.max(whole, stringWidth(title)) };
}

/** The widths of as many of the first columns as fit. */
function layOut(spans: readonly Span[], width: number): { widths: number[]; gap: number } {
  const total = (widths: readonly number[], gap: number): number =>
    widths.reduce((sum, each) => sum + each + gap, -gap);
  const least = spans.map((span) => span.least);
  if (spans.length > 1 && total(least, 1) > width) return layOut(spans.slice(0, -1), width);
  const gap = total(least, 2) > width ? 1 : 2;
  const widths = spans.map((span) => span.most);
  while (total(widths, gap) > width) {
    const slack = widths.map((each, index) => each - (least[index] ?? 0));
    const loosest = slack.indexOf(Math.max(...slack));
    if (slack[loosest] === 0) break;
    widths[loosest] = (widths[loosest] ?? 0) - 1;
  }
  return { widths, gap };
}
