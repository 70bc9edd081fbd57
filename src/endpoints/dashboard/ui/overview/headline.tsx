import type { ReactNode } from 'react';
import { toTokens, totalTokens } from '../../../../../protocol/tokens.js';
import type { Report } from '../../../../history/reports/types.js';
import { formatCompact, formatCost, formatCount, formatPercent, plural } from '../../../../system/text/units.js';
import { Figure } from '../parts/layout.js';
import { estimate, saving } from '../parts/wording.js';
import { achievedUsd } from './savings-card.js';
import { wasteText } from './waste-card.js';

export function Headline({ report: { total, savings, activity } }: { report: Report }): ReactNode {
  const net = saving(achievedUsd(savings, 'net_usd'));
  const { hits, lookups } = activity.experience;
  const tokens = (activity.incomplete > 0 ? '≥' : '') + formatCompact(totalTokens(toTokens(total.tokens)));
  return (
    <dl className="figures">
      <Figure label={activity.on_plan ? 'Spend, at list prices' : 'Spend'} value={formatCost(total.cost)}>
        {plural(total.runs, 'run')} · {tokens} tokens
      </Figure>
      <Figure label="Saved, net of overhead" value={net.text} tone={net.tone}>
        {plural(savings.achieved.tasks, 'task')} · {estimate(savings.overhead.usd)} overhead
      </Figure>
      <Figure label="Wasted" value={wasteText(total)}>
        {total.cost.usd ? `${formatPercent(total.waste_usd / total.cost.usd)} of priced spend` : 'No priced spend'}
      </Figure>
      <Figure label="Experience hit rate" value={lookups > 0 ? formatPercent(hits / lookups) : '–'}>
        {formatCount(hits)} of {plural(lookups, 'look-up')} needed no model
      </Figure>
    </dl>
  );
}
