import { plainLine } from '../../system/text/plain-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatPercent, formatUsd, plural } from '../../system/text/units.js';
import type { Plan, PlannedRung } from '../plan.js';

const MAX_LISTED = 30;

export function planText(plan: Plan): string {
  const source = ({ basis, tasks, priced_as }: PlannedRung): string =>
    ({
      history: plural(tasks, 'earlier task'),
      list_price: `a typical task at ${priced_as ? `the list price of ${priced_as}` : 'list price'}`,
      unknown: 'no history and no known price',
    })[basis];
  const table = formatTable<PlannedRung>(
    [
      { title: 'RUNG', cell: ({ rung }) => rung },
      { title: 'AGENT', cell: ({ agent }) => agent },
      { title: 'COST', cell: ({ expected_usd }) => estimateText(expected_usd), align: 'right' },
      { title: 'PASSES', cell: ({ expected_success }) => `~${formatPercent(expected_success)}`, align: 'right' },
      { title: 'FROM', cell: source },
    ],
    plan.rungs,
  );
  const heading = [
    `Goal: ${plan.goal}`,
    `Plan: ${plan.plan}, by the policy ${plan.policy}`,
    ...plan.reasons.map((reason) => `- ${reason}`),
  ];
  const facts = [
    `Expected cost: ${estimateText(plan.expected_usd)}${plan.expected_usd === null ? '' : ' (an estimate)'}`,
    `Checks: ${listed(plan.checks)}`,
    ...workspaceFacts(plan),
  ];
  return [heading.map(plainLine).join('\n'), table, facts.map(plainLine).join('\n')].join('\n\n');
}

export function estimateText(usd: number | null): string {
  return usd === null ? 'unknown' : `~${formatUsd(usd)}`;
}

export function workspaceFacts({ carried, left_behind }: Pick<Plan, 'carried' | 'left_behind'>): string[] {
  return [
    `Carried into each worktree: ${listed(carried)}`,
    `Stays behind: ${listed(left_behind)}${left_behind.length > 0 ? ' (bring any with --carry)' : ''}`,
  ];
}

export function listed(items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more (see --json)` : '';
  return items.slice(0, MAX_LISTED).join(', ') + more || 'none';
}
