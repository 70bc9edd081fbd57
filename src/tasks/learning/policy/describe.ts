import { plainLine } from '../../../system/text/plain-text.js';
import { formatPercent, formatTime, formatUsd, plural } from '../../../system/text/units.js';
import { formatPoints, formatRate } from '../rates.js';
import type { Obstacle, ShadowEvidence } from './evidence.js';
import type { PolicyStatus } from './promotion.js';
import type { PolicyChange, PolicyId } from './records.js';

const SOURCES: Record<PolicyStatus['chosen_by'], string> = {
  flag: 'from --policy',
  settings: 'from aac.yaml',
  promotion: 'promoted',
  default: 'the default',
};

export function describeStatus({ active, chosen_by, candidate, shadow, breaker, changes }: PolicyStatus): string {
  const isHeldBack = breaker !== null && [active.name, candidate?.name].includes('learned');
  return [
    `Active:    ${nameOf(active)}, ${SOURCES[chosen_by]}`,
    `Candidate: ${candidate ? `${nameOf(candidate)}, in shadow` : 'none'}`,
    ...(isHeldBack ? [`Breaker:   ${breaker} is open, so the learned policy follows the rules`] : []),
    ...(shadow ? ['', ...evidenceLines(shadow)] : []),
    ...(changes.length > 0 ? ['', ...changes.map(describeChange)] : []),
  ].join('\n');
}

export function describeChange({ kind, ts, from, to }: PolicyChange): string {
  return `${formatTime(ts)}  ${kind === 'promote' ? 'promoted' : 'rolled back'}: ${nameOf(from)} → ${nameOf(to)}`;
}

function evidenceLines(evidence: ShadowEvidence): string[] {
  const { achieved, projected, worst_case: worst, obstacles, tasks, confidence } = evidence;
  const verdict =
    obstacles.length === 0
      ? ['The candidate is no worse, and `aac policy promote` makes it the active policy.']
      : ['It cannot be promoted yet:', ...obstacles.map((obstacle) => `  ${explain(obstacle, evidence)}`)];
  if (achieved === null || projected === null || worst === null) return verdict;
  const dearer = `${worst.cost_usd > 0 ? '+' : ''}${formatUsd(worst.cost_usd)}`;
  return [
    `Over ${plural(tasks, 'task')}:`,
    `  active, achieved:      ${formatRate(achieved.solve_rate)} solved at ${formatUsd(achieved.cost_usd)} a task`,
    `  candidate, projected: ~${formatRate(projected.solve_rate)} solved at ~${formatUsd(projected.cost_usd)} a task (not run)`,
    `  at worst, with ${formatPercent(confidence)} confidence: ${formatPoints(worst.solve_rate)} points and ${dearer} a task`,
    ...verdict,
  ];
}

function explain(obstacle: Obstacle, { tasks, min_tasks, margin }: ShadowEvidence): string {
  return {
    too_few_tasks: `it has ${tasks} of the ${min_tasks} tasks of \`aac run\` that it needs in shadow`,
    candidate_failed: 'it failed to answer on some tasks',
    untried_rungs: 'it would use rungs that have too few results to project from',
    may_solve_fewer: `its solve rate may be more than ${Number((margin * 100).toFixed(1))} points lower`,
    may_cost_more: `it may cost over ${formatPercent(margin)} more`,
  }[obstacle];
}

function nameOf({ name, version }: PolicyId): string {
  return plainLine(version ? `${name}@${version}` : name);
}
