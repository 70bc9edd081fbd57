import type { Decision } from '../../../protocol/decision.js';
import type { Alternative } from '../../controller/alternatives.js';
import { plainLine } from '../../system/text/plain-text.js';
import { shortId } from '../../system/text/summary-text.js';
import { formatTable } from '../../system/text/table.js';
import { formatDuration, formatPercent, formatTime, formatUsd, plural } from '../../system/text/units.js';
import type { ExplainedDecision } from './explain.js';
import type { Comparison, Difference } from './rerun.js';

export function explanationText(decision: ExplainedDecision): string {
  const { seq, ts, message, alternatives, receipt, receipt_detail, confidence, latency_ms } = decision;
  const fields: [label: string, text: string | undefined][] = [
    ['saw', whatItSaw(decision).join('; ')],
    ...alternatives.map((other): [string, string] => [other.chosen ? 'chose' : 'not', alternativeText(other)]),
    ['said', message],
    ['receipt', (decision.enforced ? 'enforced' : receipt) + (receipt_detail ? `: ${receipt_detail}` : '')],
  ];
  const sureness = `confidence ${formatPercent(confidence)}, in ${formatDuration(latency_ms)}`;
  return [
    `#${seq} ${formatTime(ts).slice(11)}  ${plainLine(decisionText(decision))}  (${sureness})`,
    ...fields.flatMap(([label, text]) => (text ? `    ${label.padEnd(8)} ${plainLine(text)}` : [])),
  ].join('\n');
}

export function comparisonText({ of_run, compared, differences }: Comparison): string {
  const run = `run ${plainLine(shortId(of_run))}`;
  if (differences.length === 0) return `No decision differs from ${run} (${compared} compared).`;
  const table = formatTable<Difference>(
    [
      { title: 'STEP', align: 'right', cell: ({ step }) => String(step) },
      { title: 'SPENT', align: 'right', cell: ({ spent_usd }) => (spent_usd > 0 ? formatUsd(spent_usd) : '') },
      { title: 'RECORDED', cell: ({ recorded }) => (recorded ? decisionText(recorded) : 'none') },
      { title: 'REPLAYED', cell: ({ replayed }) => (replayed ? decisionText(replayed) : 'none') },
    ],
    differences,
  );
  const caveat =
    'The agent did not see the new decisions, so after the first difference it might have acted otherwise.';
  return `Different from ${run}: ${differences.length} of ${plural(compared, 'decision')}.\n${table}\n${caveat}`;
}

function decisionText({ action, resource, reason }: Decision): string {
  return `${action}${resource === undefined ? '' : ` ${resource}`}: ${reason}`;
}

function whatItSaw({ step, spent_usd, after, situation }: ExplainedDecision): string[] {
  const { loop, failure, near_limit, usd_left } = situation ?? {};
  return [
    `step ${step}`,
    spent_usd > 0 && `${formatUsd(spent_usd)} spent`,
    usd_left !== undefined && `${formatUsd(usd_left)} left`,
    situation?.rung && `on ${situation.rung}`,
    after && `after ${after}`,
    situation?.needs && `needs ${situation.needs}`,
    failure && `${plural(failure.count, 'failure')} in a row (${failure.kind})`,
    loop && `a ${loop.failing ? 'failing ' : ''}loop, ${loop.repeats} times round: ${loop.labels.join(', then ')}`,
    situation?.stalled_on && `no progress on ${situation.stalled_on}`,
    situation?.findings.length && plural(situation.findings.length, 'finding'),
    near_limit && 'close to a limit',
    situation?.point === 'end' && 'the turn was over',
    situation === undefined && 'a limit or a permission decided, not the policy',
  ].filter((fact) => typeof fact === 'string');
}

function alternativeText({ action, resource, next_usd, weight, lost_because }: Alternative): string {
  const cost = next_usd === undefined ? `weight ${weight}` : `~${formatUsd(next_usd)} next`;
  const why = lost_because === undefined ? '' : `: ${lost_because}`;
  return `${action} ${resource ?? ''} (${cost})${why}`;
}
