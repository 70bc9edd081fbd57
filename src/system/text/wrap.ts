import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

/** Output that goes to a file or a program has no edge. */
export function terminalWidth(): number {
  return process.stdout.columns || Number.POSITIVE_INFINITY;
}

/** Breaks only between words, so a longer word has a line to itself. */
export function wrappedLines(text: string, width: number): string[] {
  return stringWidth(text) <= width ? [text] : wrapAnsi(text, width).split('\n');
}

/** Fits each line of prose to the terminal, and keeps its indent. */
export function wrapped(text: string, width: number = terminalWidth()): string {
  return text.replace(/^( *)(.+)/gm, (_, indent: string, line: string) =>
    wrappedLines(line, width - indent.length)
      .map((part) => indent + part)
      .join('\n'),
  );
}

/** Cuts after a whole word, unless even the first is too long. */
export function cutToWidth(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const [start = ''] = wrappedLines(text.slice(0, width * 4), width - 1);
  return stringWidth(start) < width ? `${start}…` : truncate(text, width);
}
