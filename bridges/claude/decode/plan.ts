import type { EventOf } from '../../../protocol/events.js';
import { asAmount, asObject, asString, asTime, type JsonObject } from '../../../protocol/json.js';

type Quota = EventOf<'quota'>;

/** From a `rate_limit_event`, which has shares and seconds. The window that binds comes last. */
export function quotasOfEvent(info: JsonObject): Quota[] {
  const binding = asString(info.rateLimitType);
  const windows = asObject(info.unifiedWindows) ?? {};
  const quota = (window: string | undefined, facts: JsonObject | undefined): Quota => ({
    type: 'quota',
    window,
    used: asAmount(facts?.utilization),
    resets_at: asAmount((asAmount(facts?.resetsAt) ?? Number.NaN) * 1000),
  });
  const others = Object.entries(windows).filter(([window]) => window !== binding);
  return [
    ...others.map(([window, facts]) => quota(window, asObject(facts))),
    { ...quota(binding, { ...asObject(windows[binding ?? '']), ...info }), exhausted: isExhausted(info) },
  ];
}

/** From the `rate_limits` of a `get_usage` reply, which has percentages and dates. */
export function quotasOfPoll(limits: JsonObject): Quota[] {
  return ['five_hour', 'seven_day'].flatMap((window) => {
    const facts = asObject(limits[window]);
    const percent = asAmount(facts?.utilization);
    if (percent === undefined) return [];
    return { type: 'quota', window, used: percent / 100, resets_at: asTime(facts?.resets_at) };
  });
}

/** A user who has turned on extra usage goes on past the plan's limit. */
export function isExhausted(info: JsonObject): boolean {
  return info.status === 'rejected' && info.isUsingOverage !== true;
}

/** From the `init` line or an account. No API key does not mean a plan: it may be a cloud's or a gateway's login. */
export function billingOf(account: JsonObject): 'plan' | 'key' | undefined {
  const { apiKeySource = 'none', apiProvider = 'firstParty', tokenSource, subscriptionType } = account;
  if (apiKeySource === 'oauth') return 'plan';
  if (apiKeySource !== 'none' || apiProvider !== 'firstParty' || tokenSource === 'ANTHROPIC_AUTH_TOKEN') return 'key';
  return subscriptionType || tokenSource === 'claude.ai' || tokenSource === 'CLAUDE_CODE_OAUTH_TOKEN'
    ? 'plan'
    : undefined;
}
