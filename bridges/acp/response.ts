import type { EventOf } from '../../protocol/events.js';
import { asAmount, asObject, asString, type JsonObject, parseObject } from '../../protocol/json.js';
import { classifyFailure, type Failure } from '../kit/failure.js';

const AUTHENTICATION_REQUIRED = -32000;
/** An agent may word its provider's status in any way. */
const PASSING = /unavailable|\b(429|5\d\d)\b/i;

export function stopReasonOf(response: JsonObject): string | undefined {
  return asString(asObject(response.result)?.stopReason);
}

/** How the response to a prompt ends its turn. */
export function endOf(response: JsonObject): EventOf<'end'> {
  if (response.error !== undefined) return { type: 'end', ok: false, error: readFailure(response.error).detail };
  const reason = stopReasonOf(response);
  if (reason === 'end_turn') return { type: 'end', ok: true };
  return reason === 'cancelled' ? { type: 'end' } : { type: 'end', ok: false, error: reason };
}

/** Some agents put the provider's HTTP status in the code of their JSON-RPC error. */
export function readFailure(error: unknown): Failure {
  const { code, message, data } = asObject(error) ?? {};
  const text = asString(message) ?? 'Unknown error';
  const detail = asString(asObject(parseObject(text)?.error)?.message) ?? text;
  const failure = classifyFailure({ detail, status: asAmount(code) });
  if (failure.kind !== 'other') return failure;
  if (code === AUTHENTICATION_REQUIRED) return { detail, kind: 'login' };
  if (PASSING.test(detail)) return { detail, kind: 'transient' };
  return asObject(data)?.errorName === 'APIError' ? { detail, kind: 'bad_request' } : failure;
}
