import type { ChartConfiguration } from 'chart.js';
import type { ReactNode } from 'react';
import type { Achieved, HarnessAdvice } from '../../../../history/tuning/types.js';
import {
  achievedNotes,
  adviceNotes,
  type CurveBar,
  curveBars,
  QUALITY_NOTE,
  type SettingRow,
  settingRows,
  shareText,
} from '../../../../history/tuning/wording.js';
import { formatCount } from '../../../../system/text/units.js';
import { ChartCanvas, dollarScales, type Palette } from '../parts/chart.js';
import { Card } from '../parts/layout.js';
import { Notes } from '../parts/notices.js';
import { type Column, Table } from '../parts/table.js';
import { estimate } from '../parts/wording.js';

const SETTING_COLUMNS: Column<SettingRow>[] = [
  { title: 'Setting', cell: ({ name }) => name },
  { title: 'Now', kind: 'wide', cell: ({ now }) => now },
  { title: 'Proposed', cell: ({ proposed }) => proposed },
  { title: 'Would save', kind: 'number', cell: ({ gain }) => gain && estimate(gain.usd) },
  { title: 'Share (90% interval)', kind: 'number wide', cell: ({ gain }) => gain && shareText(gain) },
  { title: 'More compactions', kind: 'number wide', cell: ({ gain }) => gain && formatCount(gain.compactions_added) },
  { title: 'Dearer sessions', kind: 'number wide', cell: ({ gain }) => gain && formatCount(gain.dearer_sessions) },
];
const CURVE_COLUMNS: Column<CurveBar>[] = [
  { title: 'Compact at', cell: ({ name }) => name },
  { title: 'Remark', cell: ({ remark }) => remark },
  { title: 'Cost', kind: 'number', cell: ({ usd }) => estimate(usd) },
];

export function TuningCard({ advice, achieved }: { advice: HarnessAdvice; achieved: Achieved[] }): ReactNode {
  const { harness, reason } = advice;
  const bars = curveBars(advice);
  const next = reason
    ? []
    : [QUALITY_NOTE, `\`aac tune ${harness} --apply\` sets what is proposed for the last 30 days.`];
  const label = `Cost of ${harness} against the compaction threshold`;
  return (
    <Card title={`Tuning ${harness}`} aside={!reason && 'Projected, not saved'}>
      {!reason && (
        <Table
          label={`Settings of ${harness}`}
          columns={SETTING_COLUMNS}
          rows={settingRows(advice)}
          keyOf={({ name }) => name}
        />
      )}
      {bars.length > 0 && (
        <>
          <p className="muted small">
            Cost against the compaction threshold. The grey thresholds are too low to be safe.
          </p>
          <ChartCanvas
            label={`${label}. The table below has the figures.`}
            configure={(palette) => configure(bars, palette)}
          />
          <details className="as-table">
            <summary>Show as a table</summary>
            <Table label={label} columns={CURVE_COLUMNS} rows={bars} keyOf={({ name }) => name} />
          </details>
        </>
      )}
      <Notes notes={[...adviceNotes(advice), ...next, ...achieved.flatMap(achievedNotes)]} />
    </Card>
  );
}

function configure(bars: readonly CurveBar[], palette: Palette): ChartConfiguration<'bar'> {
  const hueOf = ({ allowed, remark }: CurveBar): string => (allowed ? (remark ? 'good' : 'spend') : 'plain');
  const backgroundColor = bars.map((bar) => palette(hueOf(bar)));
  const describe = (bar: CurveBar | undefined): string => (bar ? `${estimate(bar.usd)} ${bar.remark}` : '');
  return {
    type: 'bar',
    data: {
      labels: bars.map(({ name }) => name),
      datasets: [{ borderRadius: 3, maxBarThickness: 44, backgroundColor, data: bars.map(({ usd }) => usd) }],
    },
    options: {
      scales: dollarScales(palette),
      plugins: {
        tooltip: { displayColors: false, callbacks: { label: ({ dataIndex }) => describe(bars[dataIndex]) } },
      },
    },
  };
}
