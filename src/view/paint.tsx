import { inspect } from 'node:util';
import { Box, renderToString, Text } from 'ink';
import type { ReactElement } from 'react';
import stringWidth from 'string-width';
import { plainLine } from '../text/plain-text.js';
import type { Cell, Row, Tone } from './row.js';

export type Painter = (rows: readonly Row[], columns: number) => string[];

/**
 * Lays rows out with Ink, each only when it has changed. Ink's own `render` is not used: it handles and re-raises
 * signals, draws nothing when CI is set, and clears the scrollback when a frame outgrows the terminal.
 */
export function createPainter(hasColours: boolean): Painter {
  let painted = new Map<string, string>();
  return (rows, columns) => {
    const keyed = rows.map((row) => ({ row, key: JSON.stringify([columns, row]) }));
    const changed = keyed.filter(({ key }) => !painted.has(key));
    const fresh = layOut(
      changed.map(({ row }) => row),
      columns,
      hasColours,
    );
    for (const [place, { key }] of changed.entries()) painted.set(key, fresh[place] ?? '');
    painted = new Map(keyed.map(({ key }) => [key, painted.get(key) ?? '']));
    return keyed.map(({ key }) => painted.get(key) ?? '');
  };
}

function layOut(rows: readonly Row[], columns: number, hasColours: boolean): string[] {
  const render = (overflow: 'visible' | 'hidden'): string[] => {
    const lines = rows.map((row, line) => (
      <Box key={line} height={1} columnGap={1} overflow={overflow}>
        {row.map((cell, place) => (
          <Field key={place} cell={cell} hasColours={hasColours} />
        ))}
      </Box>
    ));
    return renderToString(<Box flexDirection="column">{lines}</Box>, { columns }).split('\n');
  };
  // Clipping slices every cell, and only a very narrow terminal needs it.
  const unclipped = render('visible');
  return unclipped.every((line) => stringWidth(line) <= columns) ? unclipped : render('hidden');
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
