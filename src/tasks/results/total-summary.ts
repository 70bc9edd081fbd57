import type { Action } from '../../../protocol/actions.js';
import type { Summary } from '../../../protocol/summary.js';

/** Several runs as one. How it ended is the caller's to say. `controllers` made decisions but spent nothing. */
export function totalSummary(runs: readonly Summary[], controllers: readonly Summary[] = []): Summary {
  const all = [...runs, ...controllers];
  const sum = (of: (run: Summary) => number, among = runs): number => among.reduce((total, run) => total + of(run), 0);
  const sums = <Key extends string>(keys: readonly Key[], of: (run: Summary) => Record<Key, number>, among = runs) =>
    Object.fromEntries(keys.map((key) => [key, sum((run) => of(run)[key], among)])) as Record<Key, number>;
  const distinct = (of: (run: Summary) => readonly string[] | undefined, among = runs): string[] => [
    ...new Set(among.flatMap((run) => of(run) ?? [])),
  ];
  const slowest = (key: 'p50_ms' | 'p95_ms'): number => all.reduce((most, run) => Math.max(most, run.overhead[key]), 0);
  const spenders = runs.filter(mayHaveSpent);
  const gaps = distinct((run) => run.gaps, spenders);
  const warnings = distinct((run) => run.warnings, all);
  const actions = distinct((run) => Object.keys(run.decisions.by_action), all) as Action[];
  const last = runs.at(-1);
  return {
    run: '',
    bridge: last?.bridge ?? 'native',
    understood: runs.every((run) => run.understood),
    status: 'completed',
    stop_reason: null,
    exit_code: last?.exit_code ?? null,
    conversation: last?.conversation ?? null,
    ...sums(['duration_ms', 'steps', 'tool_calls'], (run) => run),
    lines: sums(['total', 'foreign', 'malformed', 'oversize'], (run) => run.lines),
    tokens: {
      ...sums(['input', 'cache_read', 'cache_write', 'output', 'reasoning'], (run) => run.tokens),
      complete: spenders.every((run) => run.tokens.complete),
    },
    gaps: gaps.length > 0 ? gaps : undefined,
    cost: totalCost(runs),
    models: distinct((run) => run.models),
    billing: runs.findLast((run) => run.billing)?.billing,
    quota: last?.quota,
    decisions: {
      ...sums(['total', 'applied'], (run) => run.decisions, all),
      by_action: Object.fromEntries(
        actions.map((name) => [name, sum((run) => run.decisions.by_action[name] ?? 0, all)]),
      ),
    },
    overhead: {
      // Percentiles do not add up, so these are the worst run's.
      p50_ms: slowest('p50_ms'),
      p95_ms: slowest('p95_ms'),
      ...sums(['total_ms', 'over_budget', 'usd'], (run) => run.overhead, all),
    },
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

export function totalCost(runs: readonly Summary[]): Summary['cost'] {
  const costs = runs.filter(mayHaveSpent).map((run) => run.cost);
  const usd = Number(costs.reduce((sum, cost) => sum + (cost.usd ?? 0), 0).toPrecision(12));
  const standIns = costs.flatMap((cost) => Object.entries(cost.stand_ins ?? {}));
  const stand_ins = standIns.length > 0 ? Object.fromEntries(standIns) : undefined;
  if (costs.every(isWhole))
    return { usd, basis: costs.some((cost) => cost.basis === 'estimated') ? 'estimated' : 'reported', stand_ins };
  const models = [...new Set(costs.flatMap((cost) => cost.unpriced ?? []))];
  const unpriced = models.length > 0 ? models : undefined;
  return usd > 0 ? { usd, basis: 'partial', unpriced, stand_ins } : { usd: null, basis: 'unknown', unpriced };
}

/** The dollars, unless they are unknown or only a lower bound. */
export function wholeUsd(cost: Summary['cost']): number | null {
  return isWhole(cost) ? cost.usd : null;
}

function isWhole({ basis }: Summary['cost']): boolean {
  return basis === 'reported' || basis === 'estimated';
}

/** An agent that was never started, or that failed before its first step, has no bill to be missing. */
function mayHaveSpent({ status, steps, tool_calls, models, exit_code }: Summary): boolean {
  const neverStarted = status === 'stopped' && exit_code === null;
  return steps + tool_calls + models.length > 0 || !(neverStarted || status === 'failed');
}
