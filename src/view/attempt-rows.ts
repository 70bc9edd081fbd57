import { formatCost, plural } from '../system/text/units.js';
import type { Attempt } from './board.js';
import type { Cell, Room, Row } from './row.js';

const VERDICTS: Record<NonNullable<Attempt['verdict']>, Cell> = {
  PASS: { text: '✓ PASS', tone: 'green' },
  FAIL: { text: '✗ FAIL', tone: 'red' },
  INCONCLUSIVE: { text: '? INCONCLUSIVE', tone: 'yellow' },
};
const UNDER_WAY: Cell = { text: '…', tone: 'cyan' };

/** The title, and as many of the latest attempts as fit. */
export function attemptRows(title: string, attempts: readonly Attempt[], { columns, rows }: Room): Row[] {
  const marks = attempts.map(({ verdict }) => (verdict ? VERDICTS[verdict] : UNDER_WAY));
  const markWidth = Math.max(0, ...marks.map(({ text }) => text.length));
  const labelWidth = Math.min(Math.floor(columns / 3), Math.max(0, ...attempts.map(({ label }) => label.length)));
  const list = attempts.map(
    ({ label, detail = '', cost }, index): Row => [
      { text: String(index + 1), tone: 'dim', width: 3, align: 'right' },
      { ...(marks[index] ?? UNDER_WAY), width: markWidth },
      { text: label, width: labelWidth },
      { text: detail, tone: 'dim', grow: true },
      { text: cost ? formatCost(cost) : '' },
    ],
  );
  const heading: Row = [
    { text: 'aac', tone: 'cyan' },
    { text: title, tone: 'bold', grow: true },
    { text: attempts.length > 0 ? plural(attempts.length, 'attempt') : '', tone: 'dim' },
  ];
  return [heading, ...list.slice(Math.max(0, list.length - (rows - 1)))];
}
