import type { ActiveElement, ChartConfiguration } from 'chart.js';
import type { ReactNode } from 'react';
import type { Report, ReportRow } from '../../../../history/reports/types.js';
import { formatCost, formatCount, plural } from '../../../../system/text/units.js';
import { runsLink } from '../data/use-route.js';
import { ChartCanvas, dollarScales, type Palette } from '../parts/chart.js';
import { Card } from '../parts/layout.js';
import { type Column, Table } from '../parts/table.js';
import { dayText } from '../parts/wording.js';
import { wasteText } from './waste-card.js';

const COLUMNS: Column<ReportRow>[] = [
  { title: 'Day', cell: ({ key }) => <a href={runsLink({ day: key })}>{key}</a> },
  { title: 'Runs', kind: 'number', cell: ({ runs }) => formatCount(runs) },
  { title: 'Wasted', kind: 'number', cell: wasteText },
  { title: 'Spend', kind: 'number', cell: ({ cost }) => formatCost(cost) },
];

export function SpendChart({ report: { rows, total, time_zone } }: { report: Report }): ReactNode {
  const legend = (
    <span className="legend">
      <span className="key spend">Spend</span>
      <span className="key waste">Of that, wasted</span>
      {total.cost.unpriced && <span className="key halo">Has unpriced usage</span>}
    </span>
  );
  return (
    <Card title="Spend over time" span={2} aside={legend}>
      <ChartCanvas
        label={`Spend by day, ${formatCost(total.cost)} in all. The table below has the figures.`}
        configure={(palette) => configure(rows, palette)}
      />
      <details className="as-table">
        <summary>Show as a table</summary>
        <Table
          label="Spend by day"
          columns={COLUMNS}
          rows={rows.filter(({ runs }) => runs > 0).reverse()}
          keyOf={({ key }) => key}
        />
        <p className="muted small">Days are those of {time_zone}. Those with no spend are left out.</p>
      </details>
    </Card>
  );
}

function configure(rows: readonly ReportRow[], palette: Palette): ChartConfiguration<'bar'> {
  const bar = { borderRadius: 3, maxBarThickness: 44, categoryPercentage: 0.86, barPercentage: 0.86 };
  const describe = (row: ReportRow | undefined): string[] =>
    row ? [`${formatCost(row.cost)} in ${plural(row.runs, 'run')}`, `Wasted: ${wasteText(row)}`] : [];
  const dayAt = ([element]: ActiveElement[]): string | undefined => {
    const row = element && rows[element.index];
    return row?.runs ? row.key : undefined;
  };
  return {
    type: 'bar',
    data: {
      labels: rows.map(({ key }) => dayText(key)),
      datasets: [
        { ...bar, backgroundColor: palette('spend'), data: rows.map((row) => (row.cost.usd ?? 0) - row.waste_usd) },
        { ...bar, backgroundColor: palette('waste'), data: rows.map((row) => row.waste_usd || null) },
        // A day whose cost is not all known gets an empty cap, so that it does not look cheap or idle.
        {
          ...bar,
          backgroundColor: 'transparent',
          borderColor: palette('muted'),
          borderWidth: 1.5,
          borderSkipped: false,
          data: rows.map(({ cost }) => (cost.unpriced ? capHeight(rows) : null)),
        },
      ],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      onHover: (_, elements, { canvas }) => canvas.classList.toggle('leads', dayAt(elements) !== undefined),
      onClick(_, elements) {
        const day = dayAt(elements);
        if (day) location.hash = runsLink({ day });
      },
      scales: dollarScales(palette),
      plugins: {
        tooltip: {
          displayColors: false,
          filter: ({ datasetIndex }) => datasetIndex === 0,
          callbacks: { label: ({ dataIndex }) => describe(rows[dataIndex]) },
        },
      },
    },
  };
}

function capHeight(rows: readonly ReportRow[]): number {
  return (Math.max(...rows.map(({ cost }) => cost.usd ?? 0)) || 1) / 25;
}
