import type { ReactNode } from 'react';
import type { StoredDecision } from '../../../../store/run-queries.js';
import { formatCost, plural } from '../../../../system/text/units.js';
import type { Overview, RunList } from '../../api.js';
import { useApi } from '../data/use-api.js';
import { runsLink } from '../data/use-route.js';
import { Card, PageHead } from '../parts/layout.js';
import { Notes, Pending, WithCode } from '../parts/notices.js';
import { PERIODS } from '../parts/periods.js';
import { RunTable } from '../runs/run-table.js';
import { Allocation } from './allocation.js';
import { Breakdown } from './breakdown.js';
import { ContextCards } from './context-cards.js';
import { DecisionFeed } from './decision-feed.js';
import { Headline } from './headline.js';
import { LiveRuns } from './live-runs.js';
import { SavingsCard } from './savings-card.js';
import { SpendChart } from './spend-chart.js';
import { WasteCard } from './waste-card.js';

const CHOICES = Object.entries({ ...PERIODS, all: 'All' });
const DEFAULT_PERIOD = '30';

export function OverviewPage({ days, decisions }: { days: string | null; decisions: StoredDecision[] }): ReactNode {
  const period = CHOICES.find(([known]) => known === days)?.[0] ?? DEFAULT_PERIOD;
  const query = period === 'all' ? '' : `?days=${period}`;
  const inPeriod = { days: period === 'all' ? '' : period };
  const { value: overview, problem } = useApi<Overview>(`/api/overview${query}`);
  const { value: list } = useApi<RunList>('/api/runs?limit=7');
  return (
    <>
      <PageHead title="Overview" about="What your agents cost, what was wasted, and what aac saved.">
        <nav className="segments" aria-label="Period">
          {CHOICES.map(([choice, name]) => (
            <a key={choice} href={`#/overview?days=${choice}`} aria-current={choice === period || undefined}>
              {name}
            </a>
          ))}
        </nav>
      </PageHead>
      {overview?.hint && (
        <p className="notice">
          <WithCode text={`${overview.hint} \`aac proxy -- COMMAND\` meters a new run, and it shows here at once.`} />
        </p>
      )}
      {overview?.earlier && <EarlierSpend {...overview.earlier} />}
      {overview ? (
        <>
          <Headline report={overview.report} />
          <Notes notes={overview.report.notes} />
          <LiveRuns runs={list?.live ?? []} />
          <div className="grid">
            <SpendChart report={overview.report} />
            <Allocation decisions={overview.report.activity.decisions} />
            <SavingsCard savings={overview.report.savings} />
            <WasteCard waste={overview.report.waste} period={inPeriod} />
            {(['model', 'project', 'agent'] as const).map((by) => (
              <Breakdown
                key={by}
                by={by}
                rows={overview.by[by]}
                linkTo={(key) => runsLink({ ...inPeriod, [by]: key })}
              />
            ))}
            <ContextCards query={query} />
            <Card title="Latest runs" span={2} aside={<a href="#/runs">All runs</a>}>
              {list ? <RunTable runs={list.runs} isBrief /> : <Pending />}
            </Card>
            <DecisionFeed decisions={decisions} />
          </div>
        </>
      ) : (
        <Pending problem={problem} />
      )}
    </>
  );
}

function EarlierSpend({ cost, runs, last_day }: NonNullable<Overview['earlier']>): ReactNode {
  return (
    <p className="notice">
      Nothing was spent in this period. Up to {last_day}, {plural(runs, 'run')} cost {formatCost(cost)}.{' '}
      <a href="#/overview?days=all">Show all time</a>
    </p>
  );
}
