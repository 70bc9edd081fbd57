import type { ReactNode } from 'react';
import type { Totals, Waste } from '../../../../history/reports/types.js';
import { plural } from '../../../../system/text/units.js';
import { runLink } from '../data/use-route.js';
import { Bar, Card } from '../parts/layout.js';
import { WithCode } from '../parts/notices.js';
import { estimate } from '../parts/wording.js';

export function WasteCard({ waste }: { waste: readonly Waste[] }): ReactNode {
  return (
    <Card title="Waste, and what prevents it" span={2} aside="Part of the spend">
      {waste.length === 0 && (
        <p className="empty">No loops, repeated reads, lost cache or failed attempts were seen.</p>
      )}
      <ul className="bars remedies waste">
        {waste.map(({ kind, title, usd, runs, worst_run, setting, remedy }) => (
          <li key={kind}>
            <strong>{title}</strong>
            <strong className="number">{estimate(usd)}</strong>
            <Bar share={(usd ?? 0) / (waste[0]?.usd || 1)} />
            <p className="muted small">
              <code>{setting}</code> <WithCode text={remedy} />
            </p>
            <p className="muted small number">
              {plural(runs, 'run')} ·{' '}
              <a href={runLink(worst_run)} aria-label={`${title}: the worst run`}>
                worst
              </a>
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function wasteText({ cost, waste_usd }: Totals): string {
  return estimate(cost.usd === null ? null : waste_usd);
}
