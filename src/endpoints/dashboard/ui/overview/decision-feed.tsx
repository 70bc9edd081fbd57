import type { ReactNode } from 'react';
import type { StoredDecision } from '../../../../store/run-queries.js';
import { runLink } from '../data/use-route.js';
import { Card } from '../parts/layout.js';
import { ACTION_LOOKS, clockText, spaced } from '../parts/wording.js';

export function DecisionFeed({ decisions }: { decisions: readonly StoredDecision[] }): ReactNode {
  return (
    <Card title="Latest decisions" span={1}>
      {decisions.length === 0 ? (
        <p className="empty">Decisions appear here as they are made.</p>
      ) : (
        <ol className="rows feed">
          {decisions.map(({ run, position, action, resource, reason, ts }) => (
            <li key={`${run} ${position}`}>
              <div className="clipped">
                <a href={runLink(run)} className={`key ${ACTION_LOOKS[action].hue}`}>
                  {ACTION_LOOKS[action].label} {resource && <span className="muted">{resource}</span>}
                </a>
                <p className="muted small">{spaced(reason)}</p>
              </div>
              <time className="muted small number">{clockText(ts)}</time>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
