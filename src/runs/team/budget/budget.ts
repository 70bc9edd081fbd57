import type { Stop } from '../../../../protocol/summary.js';
import { formatUsd } from '../../../system/text/units.js';

export type Period = 'day' | 'month';

/** One cap, and how much of it is gone. */
export interface Budget {
  /** Empty for the whole team. */
  repository: string;
  period: Period;
  cap: number;
  spent: number;
  leased: number;
  resets_at: number;
}

/** What the database answers when a lease is renewed. */
export type Grant =
  | { verdict: 'uncapped' }
  /** With no dollars, it admits one request. */
  | { verdict: 'granted'; usd: number }
  /** What is left is in other runners' leases, which they return when they next renew. */
  | { verdict: 'wait' }
  | { verdict: 'spent'; budget: Budget };

export const PERIOD_NAMES: Record<Period, string> = { day: 'daily', month: 'monthly' };

/** In UTC, like the days and months of the caps. */
export function formatReset(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function spentStop({ repository, period, cap, spent, resets_at }: Budget): Stop {
  const whose = repository === '' ? "the team's" : `${repository}'s`;
  return {
    reason: 'team_budget',
    limit: cap,
    used: spent,
    overshoot: Number((spent - cap).toFixed(10)),
    resets_at,
    detail:
      `${whose} ${PERIOD_NAMES[period]} budget is spent, ${formatUsd(spent)} of ${formatUsd(cap)}; ` +
      `it resets at ${formatReset(resets_at)}`,
  };
}

export function unreachableStop(failure: string): Stop {
  return { reason: 'team_budget', detail: `${failure}, and team.when_unreachable is refuse` };
}

export function unreachableWarning(failure: string): string {
  return `${failure}; the agent goes on without the team's caps, and the run is uploaded later`;
}
