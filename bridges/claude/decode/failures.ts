import type { EventOf } from '../../../protocol/events.js';
import { asAmount, asObject, asString, type JsonObject } from '../../../protocol/json.js';
import { classifyFailure, failureEvent, retried } from '../../kit/failure.js';
import { isExhausted } from './plan.js';

const PLAN_LIMIT = /^(Claude AI usage limit reached|You've hit your [\w -]*limit)/;
const DETAIL_LENGTH = 300;

export type Failure = EventOf<'outcome' | 'quota'>;

/** What a request that Claude Code has given up on means, from the `<synthetic>` reply or the result that reports it. */
export function failureOf(line: JsonObject, text: string, justSwitched: boolean): Failure | undefined {
  const limit = asObject(asObject(line.api_error_params)?.rate_limit_info);
  if (line.api_error === 'usage_limit_reached' || (limit && isExhausted(limit)) || PLAN_LIMIT.test(text)) {
    const seconds = asAmount(limit?.resetsAt ?? Number(/\|(\d{10})$/.exec(text)?.[1]));
    const resets_at = seconds && asAmount(seconds * 1000);
    return { type: 'quota', window: asString(limit?.rateLimitType), resets_at, exhausted: true };
  }
  const [detail, status] = [text.slice(0, DETAIL_LENGTH), asAmount(line.api_error_status)];
  return failureEvent(classifyFailure({ detail, status, code: asString(line.error) }), justSwitched);
}

export function retryOf(line: JsonObject): Failure {
  const status = asAmount(line.error_status ?? asObject(line.error)?.status);
  return retried([status || undefined, asString(line.error)].filter(Boolean).join(' ') || 'API error');
}

/** Why a turn failed, in the words of its `result`. */
export function errorOf(result: JsonObject): string {
  const errors = Array.isArray(result.errors) ? result.errors.flatMap((error) => asString(error) || []) : [];
  const told = errors.filter((error) => !error.startsWith('[ede_diagnostic]')).join('; ');
  return asString(result.result) || told || asString(result.terminal_reason ?? result.subtype) || 'error';
}
