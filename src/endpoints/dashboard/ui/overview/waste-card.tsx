import type { ReactNode } from 'react';
import type { Totals, Waste } from '../../../../history/reports/types.js';
import { plural } from '../../../../system/text/units.js';
import { type Query, runLink, runsLink } from '../data/use-route.js';
import { Bar, Card } from '../parts/layout.js';
import { WithCode } from '../parts/notices.js';
import { estimate } from '../parts/wording.js';

export function WasteCard({ waste, period }: { waste: readonly Waste[]; period: Query }): ReactNode {
  const extent = ({ title, runs, worst_run }: Waste): ReactNode => (
    <>
      {plural(runs, 'run')} ·{' '}
      <a href={runLink(worst_run)} aria-label={`${title}: the worst run`}>
        worst
      </a>
    </>
  );
  return (
    <Card title="Waste, and what prevents it" span={2} aside="Part of the spend">
      {waste.length === 0 && (
        <p className="empty">No loops, repeated reads, lost cache or failed attempts were seen.</p>
      )}
      <WasteList waste={waste} extent={extent} linkTo={({ kind }) => runsLink({ ...period, waste: kind })} />
    </Card>
  );
}

interface WasteListProps<Row> {
  /** Dearest first. */
  waste: readonly Row[];
  extent(row: Row): ReactNode;
  linkTo?(row: Row): string;
  below?(row: Row): ReactNode;
}

export function WasteList<Row extends Waste>({ waste, extent, linkTo, below }: WasteListProps<Row>): ReactNode {
  const Title = linkTo ? 'a' : 'span';
  return (
    <ul className="bars remedies waste">
      {waste.map((row) => (
        <li key={row.kind}>
          <Title className="strong" href={linkTo?.(row)}>
            {row.title}
          </Title>
          <strong className="number">{estimate(row.usd)}</strong>
          <Bar share={(row.usd ?? 0) / (waste[0]?.usd || 1)} />
          <p className="muted small">
            <code>{row.setting}</code> <WithCode text={row.remedy} />
          </p>
          <p className="muted small number">{extent(row)}</p>
          {below?.(row)}
        </li>
      ))}
    </ul>
  );
}

export function wasteText({ cost, waste_usd }: Totals): string {
  return estimate(cost.usd === null ? null : waste_usd);
}
