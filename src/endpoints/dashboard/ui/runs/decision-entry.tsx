import type { ReactNode } from 'react';
import type { Alternative } from '../../../../controller/alternatives.js';
import { formatDuration, formatPercent } from '../../../../system/text/units.js';
import type { DecisionMoment } from '../../api.js';
import { Badge } from '../parts/badge.js';
import { Facts } from '../parts/layout.js';
import { type Column, Table } from '../parts/table.js';
import { ACTION_LOOKS, estimate, spaced } from '../parts/wording.js';

const COLUMNS: Column<Alternative>[] = [
  { title: 'Candidate', cell: ({ action, resource }) => resource ?? ACTION_LOOKS[action].label },
  { title: 'Kind', kind: 'wide', cell: ({ action }) => ACTION_LOOKS[action].label },
  { title: 'Outcome', cell: ({ lost_because }) => (lost_because ? spaced(lost_because) : <strong>chosen</strong>) },
  {
    title: 'Next step',
    kind: 'number',
    cell: ({ next_usd, weight }) => (next_usd === undefined ? `weight ${weight}` : estimate(next_usd)),
  },
];

/** A decision with its reason and receipt. It opens to what the policy saw. */
export function DecisionEntry({ decision, stop }: DecisionMoment): ReactNode {
  const { action, resource, reason, receipt, receipt_detail, message, situation, alternatives } = decision;
  const { failure, loop, near_limit, usd_left } = situation ?? {};
  return (
    <details className="decided">
      <summary>
        <strong>{ACTION_LOOKS[action].label}</strong> {resource && <code>{resource}</code>}{' '}
        <span className="muted">{stop?.replace(/^stopped /, '') ?? spaced(reason)}</span>{' '}
        <Badge word={decision.enforced ? 'enforced' : receipt} />
      </summary>
      {message && <blockquote className="lines">{message}</blockquote>}
      <Facts
        facts={{
          Step: decision.step,
          'Priced so far': estimate(decision.spent_usd),
          Confidence: formatPercent(decision.confidence),
          'Decided in': formatDuration(decision.latency_ms),
          Receipt: receipt_detail,
          Needs: situation?.needs,
          Rung: situation?.rung,
          'Escalations left': situation?.escalations_left,
          Failure: failure && `${spaced(failure.kind)}, ${failure.count} in a row`,
          Loop: loop && `${loop.labels.join(', ')} × ${loop.repeats}`,
          'Stalled on': situation?.stalled_on,
          'Near a limit': near_limit && spaced(near_limit.name),
          'Budget left': typeof usd_left === 'number' && estimate(usd_left),
        }}
      />
      {alternatives.length > 1 && (
        <Table label="Candidates" columns={COLUMNS} rows={alternatives} keyOf={(row) => row.action + row.resource} />
      )}
    </details>
  );
}
