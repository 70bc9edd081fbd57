import type { ReactNode } from 'react';
import { plural } from '../../../../system/text/units.js';
import type { RunList } from '../../api.js';
import { useApi } from '../data/use-api.js';
import { changeQuery, type Query } from '../data/use-route.js';
import { LiveRuns } from '../overview/live-runs.js';
import { Card, PageHead, Pager } from '../parts/layout.js';
import { Pending } from '../parts/notices.js';
import { FILTERS, RunFilters } from './run-filters.js';
import { RunTable } from './run-table.js';

const PAGE = 50;

/** All that chooses the runs is in the address, so Back, a reload and a pasted link show the same ones. */
export function RunsPage({ query }: { query: URLSearchParams }): ReactNode {
  const { value: list, problem } = useApi<RunList>(`/api/runs?limit=${PAGE}&${query}`);
  const isNarrowed = ['search', ...FILTERS].some((name) => query.has(name));
  const change = (changes: Query): void => changeQuery({ ...changes, offset: '' });
  return (
    <>
      <PageHead title="Runs" about="A task stands for all of its attempts.">
        <input
          type="search"
          aria-label="Search runs"
          placeholder="Search goals, models, limits, dates, IDs"
          value={query.get('search') ?? ''}
          onChange={({ target }) => change({ search: target.value })}
        />
      </PageHead>
      <RunFilters query={query} change={change} />
      {!isNarrowed && <LiveRuns runs={list?.live ?? []} />}
      {list ? (
        <Card
          title={isNarrowed ? 'Matching runs' : 'All runs'}
          aside={
            <>
              <span role="status">{plural(list.total, 'run')}</span>{' '}
              {isNarrowed && (
                <>
                  · <a href="#/runs">Show all</a>
                </>
              )}
            </>
          }
        >
          <RunTable runs={list.runs} shareTitle={shareTitle(query)} />
          <Pager
            from={Number(query.get('offset'))}
            shown={list.runs.length}
            total={list.total}
            size={PAGE}
            go={(from) => changeQuery({ offset: from || '' })}
          />
        </Card>
      ) : (
        <Pending problem={problem} />
      )}
    </>
  );
}

/** These filters can ask for a part of what a run cost. */
function shareTitle(query: URLSearchParams): string | undefined {
  const titles = {
    waste: 'Wasted',
    model: 'On this model',
    day: 'On this day',
    agent: 'On this agent',
    days: 'In the period',
  };
  return Object.entries(titles).find(([name]) => query.has(name))?.[1];
}
