import type { EventOf } from '../../../protocol/events.js';
import { asAmount, asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { isExhausted } from './plan.js';

const TRANSIENT_ERRORS = ['rate_limit', 'overloaded', 'server_error'];
const TRANSIENT_STATUSES = [408, 409, 429];
const DETAIL_LENGTH = 300;

export type Failure = EventOf<'outcome'> | EventOf<'quota'>;

/**
 * What a request that Claude Code has given up on means, from the `<synthetic>` reply or the result that reports it.
 * A refused key or a bad request is neither the model's fault nor worth a retry, so it only fails the turn.
 */
export function failureOf(line: JsonObject, text: string, justSwitched: boolean): Failure | undefined {
  const limit = asObject(asObject(line.api_error_params)?.rate_limit_info);
  if (line.api_error === 'usage_limit_reached' || (limit && isExhausted(limit)) || isPlanLimit(text)) {
    const seconds = asAmount(limit?.resetsAt ?? Number(/\|(\d{10})$/.exec(text)?.[1]));
    const resets_at = seconds && asAmount(seconds * 1000);
    return { type: 'quota', window: asString(limit?.rateLimitType), resets_at, exhausted: true };
  }
  const outcome = { type: 'outcome', ok: false, detail: text.slice(0, DETAIL_LENGTH) } as const;
  const status = asAmount(line.api_error_status ?? Number(/^API Error:? \(?(\d{3})\b/.exec(text)?.[1]));
  if (line.error === 'model_not_found' || status === 404) return { ...outcome, cause: 'model_unavailable' };
  if (justSwitched && (status === 400 || status === 413)) return { ...outcome, cause: 'conversation_rejected' };
  const transient =
    status === undefined
      ? TRANSIENT_ERRORS.includes(asString(line.error) ?? '') || /^API Error.*(connect|timed out|overload)/i.test(text)
      : status >= 500 || TRANSIENT_STATUSES.includes(status);
  return transient ? { ...outcome, transient } : undefined;
}

/** Claude Code will try the request again by itself. */
export function retryOf(line: JsonObject): EventOf<'outcome'> {
  const status = asAmount(line.error_status ?? asObject(line.error)?.status);
  const detail = [status || undefined, asString(line.error)].filter(Boolean).join(' ') || 'API error';
  return { type: 'outcome', ok: false, transient: true, detail };
}

/** Why a turn failed, in the words of its `result`. */
export function errorOf(result: JsonObject): string {
  const errors = Array.isArray(result.errors) ? result.errors.flatMap((error) => asString(error) || []) : [];
  const told = errors.filter((error) => !error.startsWith('[ede_diagnostic]')).join('; ');
  return asString(result.result) || told || asString(result.terminal_reason ?? result.subtype) || 'error';
}

function isPlanLimit(text: string): boolean {
  return /^(Claude AI usage limit reached|You've hit your [\w -]*limit)/.test(text);
}
