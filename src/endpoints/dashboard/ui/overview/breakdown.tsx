import { type ReactNode, useState } from 'react';
import type { ReportRow } from '../../../../history/reports/types.js';
import { formatCost } from '../../../../system/text/units.js';
import { Bar, Card } from '../parts/layout.js';
import { folderName } from '../parts/wording.js';

const SHOWN = 6;

interface BreakdownProps {
  by: string;
  /** Dearest first. */
  rows: readonly Pick<ReportRow, 'key' | 'label' | 'cost'>[];
  empty?: string;
}

export function Breakdown({ by, rows, empty = 'Nothing was spent in this period.' }: BreakdownProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const dearest = rows[0]?.cost.usd || 1;
  const isAmbiguous = (key: string): boolean =>
    rows.some((row) => row.key !== key && folderName(row.key) === folderName(key));
  return (
    <Card title={`By ${by}`} span={1}>
      {rows.length === 0 && <p className="empty">{empty}</p>}
      <ul className="bars spend">
        {(showsAll ? rows : rows.slice(0, SHOWN)).map(({ key, label = key, cost }) => (
          <li key={key}>
            <span title={key}>{by === 'project' && !isAmbiguous(key) ? folderName(key) : label}</span>
            <span className="number">{formatCost(cost)}</span>
            <Bar share={(cost.usd ?? 0) / dearest} />
          </li>
        ))}
      </ul>
      {rows.length > SHOWN && (
        <button type="button" className="last" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${rows.length}`}
        </button>
      )}
    </Card>
  );
}
