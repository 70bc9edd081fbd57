import type { EventOf } from '../../protocol/events.js';
import { asObject, asString, type JsonObject, parseObject } from '../../protocol/json.js';

const UNAVAILABLE = /model.{0,80}(not[ _]found|does not exist|not (available|supported))|(unknown|invalid) model/i;
const TRANSIENT =
  /rate.?limit|overloaded|unavailable|timed? ?out|ECONNRESET|ECONNREFUSED|fetch failed|\b(429|5\d\d)\b/i;
const AUTHENTICATION_REQUIRED = -32000;

interface Failure {
  detail: string;
  /** `invalid`: the provider refused what was sent. */
  kind: 'transient' | 'unavailable' | 'invalid' | 'other';
}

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

/** The verdict on a failed prompt. A model that refuses the first request after a switch has rejected the conversation. */
export function outcomeOf(error: unknown, isAfterSwitch = false): EventOf<'outcome'> {
  const { kind, detail } = readFailure(error);
  const outcome = { type: 'outcome', ok: false, transient: kind === 'transient', detail } as const;
  if (kind === 'unavailable') return { ...outcome, cause: 'model_unavailable' };
  return kind === 'invalid' && isAfterSwitch ? { ...outcome, cause: 'conversation_rejected' } : outcome;
}

/** Some agents put the provider's HTTP status in the code of their JSON-RPC error. */
function readFailure(error: unknown): Failure {
  const { code, message, data } = asObject(error) ?? {};
  const text = asString(message) ?? 'Unknown error';
  const detail = asString(asObject(parseObject(text)?.error)?.message) ?? text;
  const status = typeof code === 'number' ? code : 0;
  if (status === 429 || status >= 500) return { detail, kind: 'transient' };
  if (status === 404 || UNAVAILABLE.test(detail)) return { detail, kind: 'unavailable' };
  if (status === 400 || status === 422) return { detail, kind: 'invalid' };
  const isLogin = status === 401 || status === 403 || status === AUTHENTICATION_REQUIRED;
  if (isLogin || TRANSIENT.test(detail)) return { detail, kind: 'transient' };
  return { detail, kind: asObject(data)?.errorName === 'APIError' ? 'invalid' : 'other' };
}
