import type { ChartConfiguration } from 'chart.js';
import type { ReactNode } from 'react';
import type { Action } from '../../../../../protocol/actions.js';
import type { Activity } from '../../../../history/reports/types.js';
import { formatCount, formatPercent, plural } from '../../../../system/text/units.js';
import { ChartCanvas, type Palette } from '../parts/chart.js';
import { Card } from '../parts/layout.js';
import { type Column, Table } from '../parts/table.js';
import { ACTION_LOOKS } from '../parts/wording.js';

/** The actions that give a step to a resource, cheapest first. */
const RESOURCES: Action[] = [
  'REUSE_EXPERIENCE',
  'CALL_DETERMINISTIC_TOOL',
  'CALL_TOOL',
  'RUN_SMALL_MODEL',
  'RUN_LARGE_MODEL',
  'RUN_FRONTIER_MODEL',
  'DELEGATE_SUBAGENT',
];

type Share = (typeof ACTION_LOOKS)[Action] & { count: number };

export function Allocation({ decisions }: { decisions: Activity['decisions'] }): ReactNode {
  const shares = RESOURCES.map((action) => ({
    ...ACTION_LOOKS[action],
    count: decisions.by_action[action] ?? 0,
  })).filter(({ count }) => count > 0);
  const total = shares.reduce((sum, { count }) => sum + count, 0);
  const columns: Column<Share>[] = [
    { title: 'Resource', cell: ({ hue, label }) => <span className={`key ${hue}`}>{label}</span> },
    { title: 'Chosen', kind: 'number', cell: ({ count }) => formatCount(count) },
    {
      title: 'Share',
      kind: 'number',
      cell: ({ count }) => (count / total < 0.01 ? '<1%' : formatPercent(count / total)),
    },
  ];
  return (
    <Card title="Allocation" span={1} aside="Advice included">
      {total === 0 ? (
        <p className="empty">No decision has chosen among reuse, tools and models in this period.</p>
      ) : (
        <div className="allocation">
          <div className="ring">
            <ChartCanvas
              label="Decisions by resource. The table below has the figures."
              configure={(palette) => configure(shares, palette)}
            />
            <p>
              <strong>{formatCount(total)}</strong> {total === 1 ? 'choice' : 'choices'}
            </p>
          </div>
          <Table label="Decisions by resource" columns={columns} rows={shares} keyOf={({ label }) => label} />
        </div>
      )}
      <p className="muted small last">
        Of all {plural(decisions.total, 'decision')}, {formatCount(decisions.applied)} took effect.
      </p>
    </Card>
  );
}

function configure(shares: readonly Share[], palette: Palette): ChartConfiguration<'doughnut'> {
  const look = { borderColor: palette('surface'), borderWidth: 2, borderRadius: 4 };
  return {
    type: 'doughnut',
    data: {
      labels: shares.map(({ label }) => label),
      datasets: [
        { ...look, data: shares.map(({ count }) => count), backgroundColor: shares.map(({ hue }) => palette(hue)) },
      ],
    },
    options: { cutout: '72%', events: [] },
  };
}
