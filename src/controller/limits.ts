import type { Visibility } from '../../protocol/bridge.js';
import type { LimitName, Stop, StopReason } from '../../protocol/summary.js';
import { totalTokens } from '../../protocol/tokens.js';
import type { Limits } from './config.js';
import { type Charge, unpricedModels } from './meter.js';
import { allConversations, runningMs, type State, stepCount } from './state.js';

export interface Gauge {
  name: LimitName;
  limit: number;
  used: number;
}

/** Sums of dollars are not exact, and ten times 0.1 must reach a limit of 1. */
const TOLERANCE = 1e-9;

/** Each limit that holds for this run, with how much of it is used. */
export function gauges(state: State): Gauge[] {
  const result: Gauge[] = [];
  for (const key in state.config.limits) {
    const name = key as LimitName;
    const limit = state.config.limits[name];
    if (limit === undefined || (isDollarCap(name) && !dollarCapsApply(state))) continue;
    result.push({ name, limit, used: usedOf(state, name) });
  }
  return result;
}

/** A limit that is exceeded, or, just before another request, one that has nothing left for it. */
export function reachedLimit(state: State, beforeRequest: boolean): Stop | undefined {
  const all = gauges(state);
  if (all.length === 0) return undefined;
  const reached = all.find(({ name, limit, used }) => {
    const stopsAtLimit = beforeRequest || name === 'max_time' || name === 'max_idle';
    return stopsAtLimit ? used >= limit - TOLERANCE : used > limit + TOLERANCE;
  });
  if (reached === undefined) return beforeRequest ? blindDollarCap(state, all) : undefined;
  const resets_at = reached.name === 'max_quota' ? fullestQuota(state)?.resets_at : undefined;
  return { ...stopAt(reached), resets_at };
}

/** The stop with what was still spent while the agent was ending. */
export function finalStop(state: State): Stop | undefined {
  const { stop } = state;
  if (stop?.limit === undefined || stop.reason === 'max_time' || stop.reason === 'max_idle') return stop;
  const gauge = gauges(state).find(({ name }) => name === stop.reason);
  return gauge && gauge.used > (stop.used ?? 0) ? { ...stop, ...stopAt(gauge) } : stop;
}

export function stopAt({ name, limit, used: exact }: Gauge): Stop {
  const used = Number(exact.toPrecision(12));
  return { reason: name, limit, used, overshoot: Number(Math.max(0, used - limit).toPrecision(10)) };
}

/** Whether a limit other than dollars can end this run. */
export function hasBackupLimit(limits: Limits, visibility: Visibility): boolean {
  const countsSteps = (limits.max_steps ?? limits.max_tool_calls) !== undefined && visibility.steps !== false;
  const countsTokens = limits.max_tokens !== undefined && visibility.usage === 'request';
  return limits.max_time !== undefined || countsSteps || countsTokens;
}

export function isDollarCap(name: LimitName): boolean {
  return name === 'max_cost' || name === 'max_daily_cost';
}

/** A limit on what requests cost, which only shows once they are made. */
export function isSpendCap(reason: StopReason): boolean {
  return reason === 'max_cost' || reason === 'max_daily_cost' || reason === 'max_tokens' || reason === 'max_quota';
}

/** Whether the cap was exceeded even without this request. */
export function wasOverBefore({ reason, overshoot = 0 }: Stop, { tokens, usd }: Charge): boolean {
  return reason === 'max_quota' || overshoot > (reason === 'max_tokens' ? totalTokens(tokens) : (usd ?? 0)) + TOLERANCE;
}

/** A window that has been reset since its last report says nothing any more. */
export function fullestQuota(state: State, now = state.now): { used?: number; resets_at?: number } | undefined {
  return [...state.quotas.values()]
    .filter(({ resets_at }) => resets_at === undefined || resets_at > now)
    .sort((a, b) => (b.used ?? 0) - (a.used ?? 0))[0];
}

/** An unpriced model would run under a dollar cap for ever, so with no other limit the cap fails closed. */
function blindDollarCap(state: State, all: Gauge[]): Stop | undefined {
  const cap = all.find((gauge) => isDollarCap(gauge.name));
  if (cap === undefined || hasBackupLimit(state.config.limits, state.session.visibility)) return undefined;
  const unpriced = unpricedModels(state.meter);
  return unpriced.length === 0 ? undefined : { reason: cap.name, detail: `${unpriced.join(', ')} is unpriced` };
}

/** When the billing is not known, the caps hold. */
function dollarCapsApply({ config, offered }: State): boolean {
  return config.caps_apply_to === 'all' || offered.billing === undefined || offered.billing === config.caps_apply_to;
}

function usedOf(state: State, name: LimitName): number {
  switch (name) {
    case 'max_cost':
      return state.meter.usd + state.otherSpend.nested_usd;
    case 'max_tokens':
      return Math.max(totalTokens(state.meter.tokens), state.announcedTokens) + state.otherSpend.nested_tokens;
    case 'max_steps':
      return stepCount(state);
    case 'max_tool_calls':
      return state.toolCalls;
    case 'max_time':
      return runningMs(state);
    case 'max_idle':
      return state.idleMs > 0 && !isRightlySilent(state) ? state.idleMs : 0;
    case 'max_daily_cost':
      return Math.max(0, state.meter.usd - state.usdBeforeToday) + state.otherSpend.daily_usd;
    case 'max_quota':
      return fullestQuota(state)?.used ?? 0;
  }
}

function isRightlySilent(state: State): boolean {
  const conversations = allConversations(state);
  const waitsForItsUser = state.session.interactive && !conversations.some((c) => c.depth === 0 && c.turnOpen);
  return waitsForItsUser || conversations.some((conversation) => conversation.running.size > 0);
}
