import type { EventOf } from '../../protocol/events.js';
import { classifyFailure, type FailureWords, failureEvent } from '../kit/failure.js';

const WORDS: FailureWords = [
  [/exhausted your (daily quota|capacity)|quota will reset|spend(ing)? cap/i, 'quota'],
  [/entity was not found|no longer available|limit: 0\b/i, 'model_unavailable'],
  [/try again later|quota limitations|no capacity|UNAVAILABLE|RESOURCE_EXHAUSTED|deadline exceeded/i, 'transient'],
];
const STATUSES = [400, 404, 408, 429, 500, 502, 503, 504];
const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** What the error with which a process ended means. After an HTTP error, the exit code is the low byte of its status. */
export function failureOf(
  detail: string,
  { now = Date.now(), code, isAfterSwitch }: { now?: number; code?: number; isAfterSwitch?: boolean },
): EventOf<'outcome' | 'quota'> | undefined {
  const status = STATUSES.find((each) => each % 256 === code);
  const event = failureEvent(classifyFailure({ detail, status }, WORDS), isAfterSwitch);
  return event?.type === 'quota' ? { ...event, resets_at: resetTime(detail, now) } : event;
}

function resetTime(message: string, now: number): number | undefined {
  const wait = /(?:reset|retry) (?:after|in) ((?:\d{1,7}(?:\.\d+)?(?:ms|h|m|s)){1,4})/i.exec(message)?.[1];
  if (wait === undefined) return undefined;
  const parts = [...wait.matchAll(/([\d.]+)(ms|h|m|s)/g)];
  return Math.round(parts.reduce((time, [, amount, unit = '']) => time + Number(amount) * (UNIT_MS[unit] ?? 0), now));
}
