import { inspect } from 'node:util';
import { Box, renderToString, Text } from 'ink';
import type { ReactElement } from 'react';
import { plainLine } from '../system/text/plain-text.js';
import type { Cell, Row, Tone } from './row.js';

/**
 * A line for each row. Ink's own `render` is not used: it handles and re-raises signals, draws nothing when CI is set,
 * and clears the scrollback when a frame outgrows the terminal.
 */
export function layOut(rows: readonly Row[], columns: number, hasColours: boolean): string[] {
  if (rows.length === 0) return [];
  const lines = rows.map((row, place) => <Line key={place} row={row} hasColours={hasColours} />);
  return renderToString(<Box flexDirection="column">{lines}</Box>, { columns }).split('\n');
}

function Line({ row, hasColours }: { row: Row; hasColours: boolean }): ReactElement {
  return (
    <Box height={1} columnGap={1} overflow="hidden">
      {row.map((cell, place) => (
        <Field key={place} cell={cell} hasColours={hasColours} />
      ))}
    </Box>
  );
}

function Field({ cell, hasColours }: { cell: Cell; hasColours: boolean }): ReactElement {
  const { width, grow, align, tone } = cell;
  const text = plainLine(cell.text);
  const size = grow ? { flexGrow: 1, flexBasis: 0 } : { width, flexShrink: 0 };
  return (
    <Box {...size} justifyContent={align === 'right' ? 'flex-end' : 'flex-start'}>
      <Text wrap="truncate-end">{hasColours && tone && text ? inTone(text, tone) : text}</Text>
    </Box>
  );
}

/** Ink's colours follow stdout and ignore NO_COLOR, and the view may be on stderr. */
function inTone(text: string, tone: Tone): string {
  const [on, off] = inspect.colors[tone] ?? [0, 0];
  return `\x1b[${on}m${text}\x1b[${off}m`;
}
