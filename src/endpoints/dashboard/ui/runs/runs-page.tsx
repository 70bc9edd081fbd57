import { type ReactNode, useState } from 'react';
import { plural } from '../../../../system/text/units.js';
import type { RunList } from '../../api.js';
import { useApi } from '../data/use-api.js';
import { LiveRuns } from '../overview/live-runs.js';
import { Card, PageHead, Pager } from '../parts/layout.js';
import { Pending } from '../parts/notices.js';
import { RunTable } from './run-table.js';

const PAGE = 50;

export function RunsPage(): ReactNode {
  const [{ search, offset }, setFilter] = useState({ search: '', offset: 0 });
  const query = new URLSearchParams({ search, offset: String(offset), limit: String(PAGE) });
  const { value: list, problem } = useApi<RunList>(`/api/runs?${query}`);
  return (
    <>
      <PageHead title="Runs" about="Newest first. A task stands for all of its attempts.">
        <input
          type="search"
          aria-label="Search runs"
          placeholder="Search goals, projects and agents"
          value={search}
          onChange={({ target }) => setFilter({ search: target.value, offset: 0 })}
        />
      </PageHead>
      {search === '' && <LiveRuns runs={list?.live ?? []} />}
      {list ? (
        <Card
          title={search ? 'Matching runs' : 'All runs'}
          aside={<span role="status">{plural(list.total, 'run')}</span>}
        >
          <RunTable runs={list.runs} />
          <Pager
            from={offset}
            shown={list.runs.length}
            total={list.total}
            size={PAGE}
            go={(from) => setFilter({ search, offset: from })}
          />
        </Card>
      ) : (
        <Pending problem={problem} />
      )}
    </>
  );
}
