import { type ReactNode, useState } from 'react';
import type { ReportRow } from '../../../../history/reports/types.js';
import { formatCost } from '../../../../system/text/units.js';
import { Bar, Card } from '../parts/layout.js';
import { projectName } from '../parts/wording.js';

const SHOWN = 6;

interface BreakdownProps {
  by: string;
  /** Dearest first. */
  rows: readonly Pick<ReportRow, 'key' | 'label' | 'cost'>[];
  empty?: string;
  /** Where a row leads, if its runs can be listed. */
  linkTo?(key: string): string;
}

export function Breakdown({
  by,
  rows,
  linkTo,
  empty = 'Nothing was spent in this period.',
}: BreakdownProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const dearest = rows[0]?.cost.usd || 1;
  const Name = linkTo ? 'a' : 'span';
  return (
    <Card title={`By ${by}`} span={1}>
      {rows.length === 0 && <p className="empty">{empty}</p>}
      <ul className="bars spend">
        {(showsAll ? rows : rows.slice(0, SHOWN)).map(({ key, label = key, cost }) => (
          <li key={key}>
            <Name title={key} href={linkTo?.(key)}>
              {by === 'project' ? projectName(key, rows) : label}
            </Name>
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
