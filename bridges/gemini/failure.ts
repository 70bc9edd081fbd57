import type { AgentEvent } from '../../protocol/events.js';

export type Failure = 'quota' | 'model_unavailable' | 'transient' | 'bad_request' | 'other';

const BY_MESSAGE: [RegExp, Failure][] = [
  [/exhausted your (daily quota|capacity)|quota will reset|spend(ing)? cap/i, 'quota'],
  [
    /models\/\S+ is not found|model not found|entity was not found|no longer available|limit: 0\b/i,
    'model_unavailable',
  ],
  [/try again later|quota limitations|overloaded|high demand|no capacity|UNAVAILABLE|RESOURCE_EXHAUSTED/i, 'transient'],
  [/internal error|fetch failed|ECONNRESET|ETIMEDOUT|deadline exceeded/i, 'transient'],
];
/** After an HTTP error, the exit code is the low byte of its status. */
const BY_EXIT_CODE = new Map<number | undefined, Failure>([
  [400 % 256, 'bad_request'],
  ...[429, 500, 502, 503, 504].map((status) => [status % 256, 'transient'] as const),
]);
const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

export function classifyFailure(message = '', exitCode?: number): Failure {
  return BY_MESSAGE.find(([pattern]) => pattern.test(message))?.[1] ?? BY_EXIT_CODE.get(exitCode) ?? 'other';
}

/** What the controller must know when the failure is the provider's. */
export function failureEvent(failure: Failure, detail: string | undefined, now: number): AgentEvent | undefined {
  switch (failure) {
    case 'quota':
      return { type: 'quota', exhausted: true, resets_at: resetTime(detail ?? '', now) };
    case 'model_unavailable':
      return { type: 'outcome', ok: false, cause: failure, detail };
    case 'transient':
      return { type: 'outcome', ok: false, transient: true, detail };
    default:
      return undefined;
  }
}

function resetTime(message: string, now: number): number | undefined {
  const wait = /(?:reset|retry) (?:after|in) ((?:\d{1,7}(?:\.\d+)?(?:ms|h|m|s)){1,4})/i.exec(message)?.[1];
  if (wait === undefined) return undefined;
  const parts = [...wait.matchAll(/([\d.]+)(ms|h|m|s)/g)];
  return Math.round(parts.reduce((time, [, amount, unit = '']) => time + Number(amount) * (UNIT_MS[unit] ?? 0), now));
}
