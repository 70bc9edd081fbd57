import { hash, randomUUID } from 'node:crypto';
import type { AgentEvent } from '../../../protocol/events.js';
import { asString, isObject } from '../../../protocol/json.js';
import type { LogEvent } from '../../controller/log.js';
import { redact } from '../../redaction/redact.js';

const PREVIEW = 160;
const LONG_PREVIEW = 500;
/** A secret that starts inside the preview must be seen whole to be recognised. */
const SECRET_OVERHANG = 120;
/** Run times and temporary names sit near the ends of a long output; normalising all of it would halve the speed. */
const NORMALISED_ENDS = 4096;
const MAX_PATHS = 50;

const TEMPORARY = /\/(?:tmp|var\/folders|var\/tmp)\/[^\s"':,)]*|\btmp[\w-]{6,}|\\Temp\\[^\s"':,)]*/g;
const VOLATILE =
  /\d(?:\d{3}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,]*|\d?:\d\d:\d\d[\d.,]*|[\d.]{0,16} ?(?:[mµun]?s|secs?|seconds?|milliseconds|min)\b)|0x[\da-fA-F]{6,}|(?:duration_ms|\bpid|\bPID|\(node|localhost|127\.0\.0\.1)[":= ]+[\d.]+/g;
const MAIN_FIELDS = ['command', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'query', 'url', 'description'];

/** The event as it is logged: content becomes a hash and a short, redacted preview. */
export function digest(event: AgentEvent, ts: number): LogEvent {
  const { conversation } = event;
  switch (event.type) {
    case 'tool': {
      const { id, name, kind, input } = event;
      const text = textOf(withoutCaption(input));
      const paths = event.paths?.slice(0, MAX_PATHS);
      const callHash = fingerprint(`${name}\n${normalised(text, withoutTemporaryNames)}`);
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
      return { ...event, ts };
  }
}

export function preview(text: string, length = PREVIEW): string {
  const redacted = redact(text.slice(0, length + SECRET_OVERHANG));
  return redacted.length > length ? `${redacted.slice(0, length - 1)}…` : redacted;
}

function fingerprint(text: string): string {
  return hash('sha1', text, 'base64url').slice(0, 16);
}

function normalised(text: string, normalise: (part: string) => string): string {
  if (text.length <= 3 * NORMALISED_ENDS) return normalise(text);
  // Cutting at line ends keeps the middle the same when a time gains a digit.
  const start = text.lastIndexOf('\n', NORMALISED_ENDS) + 1;
  const lineEnd = text.indexOf('\n', text.length - NORMALISED_ENDS);
  const end = lineEnd === -1 ? text.length : lineEnd;
  return normalise(text.slice(0, start)) + fingerprint(text.slice(start, end)) + normalise(text.slice(end));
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
