import type { ReactNode } from 'react';
import { plural } from '../../../../system/text/units.js';
import type { RunWaste } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { WasteList } from '../overview/waste-card.js';
import { Card } from '../parts/layout.js';
import { type Column, Table } from '../parts/table.js';
import { dateTimeText, estimate } from '../parts/wording.js';

const COLUMNS: Column<RunWaste['dearest'][number] & { place: number }>[] = [
  { title: 'Request at', cell: ({ ts }) => dateTimeText(ts) },
  { title: 'Model', cell: ({ model }) => model },
  { title: 'Wasted', kind: 'number', cell: ({ usd }) => estimate(usd) },
];

export function RunWasteCard({ waste, run }: { waste: readonly RunWaste[]; run: string }): ReactNode {
  if (waste.length === 0) return null;
  const requests = ({ title, dearest }: RunWaste): ReactNode =>
    dearest.length > 0 && (
      <details>
        <summary>The requests that lost most</summary>
        <Table
          label={`${title}: the requests that lost most`}
          columns={COLUMNS}
          rows={dearest.map((request, place) => ({ ...request, place }))}
          keyOf={({ place }) => String(place)}
        />
      </details>
    );
  const extent = ({ worst_run, runs, requests }: RunWaste): ReactNode =>
    worst_run === run ? (
      requests > 0 && plural(requests, 'request')
    ) : (
      <a href={runLink(worst_run)}>{runs > 1 ? `The worst of ${runs} attempts` : 'The attempt'}</a>
    );
  return (
    <Card title="Waste" aside="Part of this run's cost">
      <WasteList waste={waste} extent={extent} below={requests} />
    </Card>
  );
}
