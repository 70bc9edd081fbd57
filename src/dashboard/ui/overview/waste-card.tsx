import type { ReactNode } from 'react';
import type { Totals, Waste } from '../../../reports/types.js';
import { plural } from '../../../text/units.js';
import { runLink } from '../data/use-route.js';
import { Card } from '../parts/layout.js';
import { WithCode } from '../parts/notices.js';
import { estimate } from '../parts/wording.js';

export function WasteCard({ waste }: { waste: readonly Waste[] }): ReactNode {
  return (
    <Card title="Waste, and what prevents it" span={2} aside="Part of the spend">
      {waste.length === 0 && (
        <p className="empty">No loops, repeated reads, lost cache or failed attempts were seen.</p>
      )}
      <ul className="rows">
        {waste.map(({ kind, title, usd, runs, worst_run, setting, remedy }) => (
          <li key={kind}>
            <div>
              <strong>{title}</strong>
              <p className="muted small">
                <code>{setting}</code> <WithCode text={remedy} />
              </p>
            </div>
            <div className="number">
              <strong>{estimate(usd)}</strong>
              <p className="muted small">
                {plural(runs, 'run')} ·{' '}
                <a href={runLink(worst_run)} aria-label={`${title}: the worst run`}>
                  worst
                </a>
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function wasteText({ cost, waste_usd }: Totals): string {
  return estimate(cost.usd === null ? null : waste_usd);
}
