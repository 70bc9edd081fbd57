import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { plainLine } from './plain-text.js';

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  align?: 'right';
  /** Wider cells are cut. */
  maxWidth?: number;
}

/** Aligned columns for a terminal. Every cell is made plain text. */
export function formatTable<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const lines = [
    columns.map((column) => column.title),
    ...rows.map((row) => columns.map((column) => truncate(plainLine(column.cell(row)), column.maxWidth ?? Infinity))),
  ];
  const widths = columns.map((_, index) =>
    lines.reduce((most, line) => Math.max(most, stringWidth(line[index] ?? '')), 0),
  );
  const pad = (cell: string, index: number): string => {
    const space = ' '.repeat((widths[index] ?? 0) - stringWidth(cell));
    return columns[index]?.align === 'right' ? space + cell : cell + space;
  };
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}
