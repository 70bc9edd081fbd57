import { plainLine } from '../../../system/text/plain-text.js';
import { formatPercent, formatUsd } from '../../../system/text/units.js';
import type { ModelResult } from './answer.js';
import { pointsOf } from './wording.js';

const [WIDTH, HEIGHT] = [40, 9];
const MARKS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const MARGIN = '100% '.length;

/** Cost against solve rate, with a letter for each model whose cost is known. Absent when there is none. */
export function terminalPlot(models: readonly ModelResult[]): string | undefined {
  const points = pointsOf(models).slice(0, MARKS.length);
  const most = Math.max(0, ...points.map(({ usd }) => usd));
  if (most === 0) return undefined;
  const grid = Array.from({ length: HEIGHT }, () => Array<string>(WIDTH + points.length).fill(' '));
  for (const [index, { rate, usd }] of points.entries()) {
    const row = grid[Math.round((1 - rate) * (HEIGHT - 1))] ?? [];
    // Models that fall on one spot stand side by side.
    row[row.indexOf(' ', Math.round((usd / most) * (WIDTH - 1)))] = MARKS.charAt(index);
  }
  const lines = grid.map((row, index) => {
    const label = index % 2 === 0 ? `${formatPercent(1 - index / (HEIGHT - 1))} ` : '';
    return `${label.padStart(MARGIN)}${label ? '┤' : '│'}${row.join('')}`;
  });
  const indent = ' '.repeat(MARGIN);
  lines.push(`${indent}└${'─'.repeat(WIDTH)}`, `${indent}$0${formatUsd(most).padStart(WIDTH - 1)}`);
  const legend = points.map(({ model }, index) => `${MARKS.charAt(index)} ${plainLine(model)}`);
  const rows = Array.from({ length: Math.max(lines.length, legend.length) }, (_, index) =>
    `${(lines[index] ?? '').padEnd(MARGIN + WIDTH + points.length + 2)}${legend[index] ?? ''}`.trimEnd(),
  );
  return ['Tasks solved, against the cost of a task', ...rows].join('\n');
}
