import type { AgentEvent } from '../../protocol/events.js';
import { asAmount, asObject, asString, type JsonObject, parseObject } from '../../protocol/json.js';
import type { Totals } from './usage.js';

const MAX_ERROR = 2000;
const MAX_DOCUMENT = 32 * 1024 * 1024;

/** How a process ends: the stream's `result` line, or all that `--output-format json` prints. */
export interface Closing {
  ok: boolean;
  error?: string;
  errorType?: string;
  stats?: JsonObject;
}

export function readClosing(result: JsonObject): Closing {
  const error = asObject(result.error);
  return {
    ok: error === undefined && result.status !== 'error',
    error: asString(error?.message)?.slice(0, MAX_ERROR),
    errorType: asString(error?.type),
    stats: asObject(result.stats),
  };
}

/** Adds a process's totals, and gives the events that bring the meter up to date. */
export function closingUsage(closing: Closing | undefined, totals: Totals, metered: Iterable<string>): AgentEvent[] {
  if (closing?.stats === undefined) return [gap('Gemini CLI ended without its totals')];
  if (!hasCounts(closing.stats)) return [gap("Gemini CLI's totals hold no token counts")];
  totals.add(closing.stats);
  const wasCancelled = closing.errorType === 'FatalCancellationError';
  return [...totals.events(metered), ...(wasCancelled ? [gap('A request may have been cancelled in flight')] : [])];
}

export const LOOP_GAP = gap("Gemini CLI's own loop check cut off a request, and nothing reports its tokens");

export function isLoopWarning(message: unknown): boolean {
  return asString(message)?.startsWith('Loop detected') === true;
}

export function isDocument(value: JsonObject): boolean {
  return value.type === undefined && typeof value.response === 'string' && asObject(value.stats)?.models !== undefined;
}

/** `--output-format json` prints one indented object, so its outer braces stand alone on their lines. */
export class DocumentReader {
  private text: string | undefined;

  constructor(private readonly onDocument: (document: JsonObject) => void) {}

  /** Whether the line is a part of such an object. */
  read(line: string): boolean {
    const trimmed = line.trimEnd();
    if (trimmed === '{') this.text = '';
    if (this.text === undefined) return false;
    this.text += trimmed;
    if (trimmed !== '}' && this.text.length < MAX_DOCUMENT) return true;
    const document = parseObject(this.text);
    this.text = undefined;
    if (document) this.onDocument(document);
    return document !== undefined;
  }
}

function hasCounts(stats: JsonObject): boolean {
  return 'input_tokens' in stats ? asAmount(stats.input_tokens) !== undefined : asObject(stats.models) !== undefined;
}

function gap(reason: string): AgentEvent {
  return { type: 'gap', reason };
}
