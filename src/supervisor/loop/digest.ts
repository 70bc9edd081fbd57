import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { AgentEvent } from '../../../protocol/events.js';
import { asString, isObject, withFields } from '../../../protocol/json.js';
import type { LogEvent } from '../../controller/log.js';
import { redact } from '../../redaction/redact.js';

const PREVIEW = 160;
const LONG_PREVIEW = 500;
/** A secret that starts inside the preview must be seen whole to be recognised. */
const SECRET_OVERHANG = 120;
/** Run times and temporary names sit near the ends of a long output; normalising all of it would halve the speed. */
const NORMALISED_ENDS = 4096;
const NORMALISED_LINES = 40;
/** With this many times near its ends, an output is a log that has them throughout. */
const TIMES_IN_A_LOG = 8;
const MAX_PATHS = 50;

const TEMPORARY = /\/(?:tmp|var\/folders|var\/tmp)\/[^\s"':,)]*|\btmp[\w-]{6,}|\\Temp\\[^\s"':,)]*/g;
const DATE = /\d{3}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,]*/;
const CLOCK = /\d?:\d\d:\d\d[\d.,]*/;
const DURATION = /[\d.]{0,16}(?=[ mµuns])(?:m ?\d[\d.]{0,16})? ?(?:[mµun]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/;
const POINTER = /x[\da-fA-F]{6,}/;
const LABELLED =
  /(?<=[nsdDet1\]][":= ]{1,4}\d)(?<=(?:duration(?:_ms|Ms)?|elapsed(?:_ms)?|\bpid|\bPID|\(node|localhost|127\.0\.0\.1|::1\]?)[":= ]{1,4}\d)[\d.]*/;
/**
 * Each form goes on from a number's first digit, and looks back for its label: a scan for one digit is several times
 * faster. The one-letter looks ahead and back only spare most numbers the longer ones.
 */
const VOLATILE = new RegExp(
  `\\d(?<!\\d\\d)(?:${[DATE, CLOCK, DURATION, POINTER, LABELLED].map(({ source }) => source).join('|')})|@[\\da-f]{7,8}\\b`,
  'g',
);
const MAIN_FIELDS = ['command', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'query', 'url', 'description'];

/** The event as it is logged: content becomes a hash and a short, redacted preview. */
export function digest(event: AgentEvent, ts: number): LogEvent {
  const { conversation } = event;
  switch (event.type) {
    case 'tool': {
      const { id, name, kind, input } = event;
      const text = textOf(withoutCaption(input));
      const paths = event.paths?.slice(0, MAX_PATHS);
      const callHash = fingerprint(normalised(text, withoutTemporaryNames), crc32(name));
      return {
        type: 'tool',
        ts,
        conversation,
        id,
        name,
        kind,
        paths,
        hash: callHash,
        preview: preview(mainField(input) ?? text),
      };
    }
    case 'tool_result': {
      const { id, exit_code, denied } = event;
      const text = textOf(event.output);
      const ok = event.ok ?? (exit_code === undefined ? undefined : exit_code === 0);
      const resultHash = fingerprint(normalised(text, withoutVolatileParts));
      return {
        type: 'tool_result',
        ts,
        conversation,
        id,
        ok,
        exit_code,
        denied,
        hash: resultHash,
        preview: preview(text),
      };
    }
    case 'goal':
      return { type: 'goal', ts, conversation, text: preview(event.text, LONG_PREVIEW) };
    case 'message':
      return { type: 'message', ts, conversation, text: preview(event.text) };
    case 'outcome':
    case 'receipt':
      return { ...event, ts, detail: event.detail && preview(event.detail) };
    case 'end':
      return { ...event, ts, error: event.error && preview(event.error, LONG_PREVIEW) };
    default:
      return withFields(event, { ts });
  }
}

export function preview(text: string, length = PREVIEW): string {
  const redacted = redact(text.slice(0, length + SECRET_OVERHANG));
  // Joining makes a copy, where a slice would keep the whole text alive. An ellipsis character would double its size.
  return redacted.length > length ? [redacted.slice(0, length - 3), '...'].join('') : redacted;
}

/** A checksum will do: a false loop would take several collisions in a row, of calls and of their results. */
function fingerprint(text: string, seed = 0): string {
  // A signed number is far quicker to print.
  return String(crc32(text, seed) | 0);
}

function normalised(text: string, normalise: (part: string) => string): string {
  if (text.length <= 3 * NORMALISED_ENDS) return normalise(text);
  const lineBreak = text.includes('\n') ? '\n' : '\\n';
  const { start, end } = middleOf(text, lineBreak);
  const ends = text.slice(0, start) + text.slice(end);
  const steadyEnds = normalise(ends);
  const middle = text.slice(start, end);
  const isTimedLog = normalise === withoutVolatileParts && hasManyTimes(ends, steadyEnds);
  return steadyEnds + (isTimedLog ? count(middle, lineBreak) : fingerprint(middle));
}

/** Cutting after a number of lines, not of characters, keeps the middle the same when a time gains a digit. */
function middleOf(text: string, lineBreak: string): { start: number; end: number } {
  const tailStart = text.length - NORMALISED_ENDS;
  const [head, tail] = [text.slice(0, NORMALISED_ENDS), text.slice(tailStart)];
  let [start, end] = [0, tail.length];
  for (let line = 0; line < NORMALISED_LINES; line += 1) {
    const next = head.indexOf(lineBreak, start + 1);
    if (next === -1) break;
    start = next;
  }
  for (let line = 0; line < NORMALISED_LINES && end > 0; line += 1) {
    const previous = tail.lastIndexOf(lineBreak, end - 1);
    if (previous === -1) break;
    end = previous;
  }
  return { start, end: tailStart + end };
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
  // The file's own name stays: reading twenty files in one temporary folder is no loop.
  return text.replace(TEMPORARY, (path) =>
    path.replace(/\btmp[\w.-]{6,}|[-_.](?=\w*\d)\w{6,}(?=[/\\])|pytest-\d+/g, '#'),
  );
}

function withoutVolatileParts(text: string): string {
  return text.replace(TEMPORARY, '#').replace(VOLATILE, '#');
}

/** A model words the caption of the same command differently each time. */
function withoutCaption(input: unknown): unknown {
  return isObject(input) && 'command' in input && 'description' in input ? { ...input, description: undefined } : input;
}

function mainField(input: unknown): string | undefined {
  if (!isObject(input)) return undefined;
  for (const field of MAIN_FIELDS) if (typeof input[field] === 'string') return asString(input[field]);
  return undefined;
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    // Too deeply nested to write out. It must not look like a repeat of anything.
    return `(unreadable ${randomUUID()})`;
  }
}
