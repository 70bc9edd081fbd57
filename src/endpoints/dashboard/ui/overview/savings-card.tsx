import type { ReactNode } from 'react';
import { leftOutNotes } from '../../../../history/reports/left-out.js';
import type { Savings } from '../../../../history/reports/types.js';
import { formatDuration, plural } from '../../../../system/text/units.js';
import { Card } from '../parts/layout.js';
import { estimate, saving } from '../parts/wording.js';

export function SavingsCard({ savings }: { savings: Savings }): ReactNode {
  const { achieved, overhead, projected } = savings;
  return (
    <Card title="Savings" span={1} aside="All estimates">
      <dl className="sums">
        <Sum label="Achieved" {...saving(achievedUsd(savings, 'gross_usd'))} tone="">
          {plural(achieved.tasks, 'task')}, against the top rung alone. {leftOutNotes(achieved).join(' ')}
        </Sum>
        <Sum label="Less overhead" text={estimate(overhead.usd)} tone="">
          Tokens that aac caused, and {formatDuration(overhead.ms)} of its time
        </Sum>
        <Sum label="Net" {...saving(achievedUsd(savings, 'net_usd'))} isTotal />
      </dl>
      {projected.length > 0 && (
        <dl className="sums projected">
          {projected.map(({ source, usd, detail }) => (
            <Sum key={source + detail} label="Projected, not saved" {...saving(usd)} tone="">
              {detail}
            </Sum>
          ))}
        </dl>
      )}
    </Card>
  );
}

/** Null when there were tasks and none of them has a price. */
export function achievedUsd({ achieved }: Savings, figure: 'gross_usd' | 'net_usd'): number | null {
  return achieved.tasks === 0 && achieved.unpriced_tasks > 0 ? null : achieved[figure];
}

function Sum(props: { label: string; text: string; tone: string; isTotal?: boolean; children?: ReactNode }): ReactNode {
  return (
    <div className={props.isTotal ? 'total' : undefined}>
      <dt>{props.label}</dt>
      <dd className={`number ${props.tone}`}>{props.text}</dd>
      {props.children && <dd className="muted small about">{props.children}</dd>}
    </div>
  );
}
