import { diffArrays } from 'diff';

/** Comparing costs the square of this. Two versions that differ by more lines count as a conflict. */
const MAX_CHANGED_LINES = 5000;

/** Replaces the lines from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  text: string;
}

/**
 * Both sides' changes to a file, byte for byte, or nothing if they meet. Unlike git's merge it takes changes to
 * neighbouring lines, such as a note that the user appends below the line that a result fixed.
 */
export function mergeLines(original: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if (ours.equals(original) || ours.equals(theirs)) return theirs;
  if (theirs.equals(original)) return ours;
  if ([original, ours, theirs].some((bytes) => bytes.includes(0))) return undefined;
  const lines = linesOf(original);
  const [left, right] = [hunksOf(lines, linesOf(ours)), hunksOf(lines, linesOf(theirs))];
  if (left === undefined || right === undefined) return undefined;

  let merged = '';
  let last: Hunk = { start: -1, end: 0, text: '' };
  for (const hunk of [...left, ...right].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const isSamePlace = hunk.start === last.start && hunk.end === last.end;
    if (isSamePlace && hunk.text === last.text) continue;
    if (isSamePlace || hunk.start < last.end || (hunk.start === last.end && collide(last, hunk))) return undefined;
    merged += lines.slice(last.end, hunk.start).join('') + hunk.text;
    last = hunk;
  }
  return Buffer.from(merged + lines.slice(last.end).join(''), 'latin1');
}

/** Each with its line end. */
export function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Neighbours that would run into one line, or that may be one change made twice. */
function collide({ text: first }: Hunk, { text: second }: Hunk): boolean {
  return first !== '' && second !== '' && (!first.endsWith('\n') || first.endsWith(second) || second.startsWith(first));
}

function hunksOf(before: string[], after: string[]): Hunk[] | undefined {
  const parts = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (parts === undefined) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      const hunk = hunks.at(-1)?.end === line ? (hunks.pop() as Hunk) : { start: line, end: line, text: '' };
      hunks.push(added ? { ...hunk, text: hunk.text + value.join('') } : { ...hunk, end: line + value.length });
    }
    if (!added) line += value.length;
  }
  return hunks;
}
