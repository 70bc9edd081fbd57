import { randomUUID } from 'node:crypto';
import type { AgentEvent, EventOf } from '../../../protocol/events.js';
import { asString, isObject, withFields } from '../../../protocol/json.js';
import type { LogEvent, Logged } from '../../controller/log.js';
import { redact } from '../../system/redaction/redact.js';
import { callFingerprint, type Field, resultFingerprint } from './fingerprint.js';

const PREVIEW = 160;
const LONG_PREVIEW = 500;
/** A secret that starts inside the preview must be seen whole to be recognised. */
const SECRET_OVERHANG = 120;
const MAX_PATHS = 50;
const MAIN_FIELDS = ['command', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'query', 'url', 'description'];

/** The event as it is logged: content becomes a hash and a short, redacted preview. */
export function digest(event: AgentEvent, ts: number): LogEvent {
  const { conversation } = event;
  switch (event.type) {
    case 'tool': {
      const { id, name, kind, input } = event;
      const paths = event.paths?.slice(0, MAX_PATHS);
      const hash = callFingerprint(name, fieldsOf(event));
      const shown = preview(mainField(input) ?? textOf(input));
      return { type: 'tool', ts, conversation, id, name, kind, paths, hash, preview: shown };
    }
    case 'tool_result': {
      const { id, exit_code, denied } = event;
      const text = textOf(event.output);
      const ok = event.ok ?? (exit_code === undefined ? undefined : exit_code === 0);
      const hash = resultFingerprint(text);
      const size = text.length;
      return { type: 'tool_result', ts, conversation, id, ok, exit_code, denied, hash, size, preview: preview(text) };
    }
    case 'usage':
      return loggedUsage(event, ts);
    case 'goal':
      return {
        type: 'goal',
        ts,
        conversation,
        text: preview(event.text, LONG_PREVIEW),
        hash: callFingerprint(event.text, []),
        size: event.text.length,
      };
    case 'message':
      return { type: 'message', ts, conversation, text: preview(event.text), hash: resultFingerprint(event.text) };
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

/** Field by field, because a copy of objects of many shapes is slow. The type fails to compile if one is left out. */
function loggedUsage(usage: EventOf<'usage'>, ts: number): Logged<'usage'> {
  const { conversation, model, input, cache_read, cache_write, cache_write_1h, output, reasoning } = usage;
  const { tier, cost_usd, request, scope, account, provisional } = usage;
  return {
    type: 'usage' as const,
    ts,
    conversation,
    model,
    input,
    cache_read,
    cache_write,
    cache_write_1h,
    output,
    reasoning,
    tier,
    cost_usd,
    request,
    scope,
    account,
    provisional,
  } satisfies Record<keyof EventOf<'usage'>, unknown>;
}

/** An input as texts to compare. Its strings go in as they are, which spares escaping a whole file. */
function fieldsOf({ kind, input }: EventOf<'tool'>): Field[] {
  if (!isObject(input)) return [{ key: '', text: textOf(input) }];
  const fields: Field[] = [];
  for (const key in input) {
    // A model words the caption of the same command differently each time.
    const isCaption = key === 'description' && (kind === 'shell' || 'command' in input);
    if (!isCaption && input[key] !== undefined) fields.push({ key, text: textOf(input[key]) });
  }
  return fields;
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
