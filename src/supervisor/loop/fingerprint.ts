import { crc32 } from 'node:zlib';

/** Run times and temporary names sit near the ends of a long output; normalising all of it would halve the speed. */
const NORMALISED_ENDS = 4096;
const NORMALISED_LINES = 40;
/** With this many times near its ends, an output is a log that has them throughout. */
const TIMES_IN_A_LOG = 8;

const WIDE = /[\u0100-\uffff]/;
const TEMPORARY = /\/(?:tmp|var\/folders|var\/tmp)\/[^\s"':,)]*|\btmp[\w-]{6,}|\\Temp\\[^\s"':,)]*/g;
const DATE = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,]*/;
const CLOCK = /\d\d?:\d\d:\d\d[\d.,]*/;
const DURATION = /\d[\d.]{0,16}(?:m ?\d[\d.]{0,16})? ?(?:[mµun]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/;
const POINTER = /\dx[\da-fA-F]{6,}/;
const NUMBER = [DATE, CLOCK, DURATION, POINTER].map(({ source }) => source).join('|');
/** Whatever number follows one of these differs from run to run. */
const LABEL = /(?:duration(?:_ms|Ms)?|elapsed(?:_ms)?|\bpid|\bPID|\(node|localhost|127\.0\.0\.1|::1\]?)[":= ]{1,4}/;
/** A harness numbers the shells and processes that it starts, and may say which one gave a result. */
const HANDLE = /(?:(?:[sS]hell|[pP]rocess|[tT]erminal|[sS]ession)[ _-]?(?:I[dD]|id)|\bPGID)[":= ]{1,4}/;
const OBJECT_ID = /@[\da-f]{7,8}\b/;
/** The first group is the label, which stays. No form begins in the middle of a longer number. */
const VOLATILE = new RegExp(
  `(${LABEL.source}|${HANDLE.source})(?:${NUMBER}|\\d[\\d.]*)|(?<!\\d)(?:${NUMBER})|${OBJECT_ID.source}`,
  'g',
);

export interface Field {
  key: string;
  text: string;
}

/** The same for two calls that differ only in the random part of a temporary name. */
export function callFingerprint(name: string, fields: readonly Field[]): string {
  let call = `${name}\t`;
  // Field by field, because a long text is cut at its own line breaks, which are escaped in a nested value.
  for (const { key, text } of fields) call += `${key}\t${normalised(text, withoutTemporaryNames)}\t\0`;
  return checksum(call);
}

/** The same for two results that differ only in times, addresses, ports, handles and temporary names. */
export function resultFingerprint(text: string): string {
  return checksum(normalised(text, withoutVolatileParts));
}

/** A checksum will do: a false loop would take several collisions in a row, of calls and of their results. */
function checksum(text: string): string {
  // Stored runs and saved sessions hold these sums, so the two encodings and the sign must stay.
  return String(crc32(WIDE.test(text) ? Buffer.from(text, 'utf16le') : text) | 0);
}

function normalised(text: string, normalise: (part: string) => string): string {
  if (text.length <= 3 * NORMALISED_ENDS) return normalise(text);
  const lineBreak = text.includes('\n') ? '\n' : '\\n';
  const { start, end } = middleOf(text, lineBreak);
  const ends = text.slice(0, start) + text.slice(end);
  const steadyEnds = normalise(ends);
  const middle = text.slice(start, end);
  const isTimedLog = normalise === withoutVolatileParts && hasManyTimes(ends, steadyEnds);
  return steadyEnds + (isTimedLog ? count(middle, lineBreak) : checksum(middle));
}

/** Cutting after a number of lines, not of characters, keeps the middle the same when a time gains a digit. */
function middleOf(text: string, lineBreak: string): { start: number; end: number } {
  const tailStart = text.length - NORMALISED_ENDS;
  const [head, tail] = [text.slice(0, NORMALISED_ENDS), text.slice(tailStart)];
  let start = 0;
  for (let line = 0; line < NORMALISED_LINES; line += 1) {
    const next = head.indexOf(lineBreak, start + 1);
    if (next === -1) break;
    start = next;
  }
  // Searching forwards through all of the tail is quicker than backwards through a part.
  const breaks = [];
  for (let at = tail.indexOf(lineBreak); at !== -1; at = tail.indexOf(lineBreak, at + 1)) breaks.push(at);
  return { start, end: tailStart + (breaks.at(-NORMALISED_LINES) ?? breaks[0] ?? tail.length) };
}

function hasManyTimes(text: string, steadyText: string): boolean {
  return text.length !== steadyText.length && count(steadyText, '#') - count(text, '#') >= TIMES_IN_A_LOG;
}

function count(text: string, part: string): number {
  let found = 0;
  for (let at = text.indexOf(part); at !== -1; at = text.indexOf(part, at + 1)) found += 1;
  return found;
}

function withoutTemporaryNames(text: string): string {
  if (text.search(TEMPORARY) === -1) return text;
  // The file's own name stays: reading twenty files in one temporary folder is no loop.
  return text.replace(TEMPORARY, (path) =>
    path.replace(/\btmp[\w.-]{6,}|[-_.](?=\w*\d)\w{6,}(?=[/\\])|pytest-\d+/g, '#'),
  );
}

function withoutVolatileParts(text: string): string {
  return text.replace(TEMPORARY, '#').replace(VOLATILE, '$1#');
}
