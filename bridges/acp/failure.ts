import { asObject, asString, parseObject } from '../../protocol/json.js';

const UNAVAILABLE = /model.{0,80}(not[ _]found|does not exist|not (available|supported))|(unknown|invalid) model/i;
const TRANSIENT =
  /rate.?limit|overloaded|unavailable|timed? ?out|ECONNRESET|ECONNREFUSED|fetch failed|\b(429|5\d\d)\b/i;
const AUTHENTICATION_REQUIRED = -32000;

export interface Failure {
  detail: string;
  /** `invalid`: the provider refused what was sent. */
  kind: 'transient' | 'unavailable' | 'invalid' | 'other';
}

/** Reads the JSON-RPC error that answers a prompt. Some agents put the provider's HTTP status in its code. */
export function readFailure(error: unknown): Failure {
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
