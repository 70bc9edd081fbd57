import type { ReactNode } from 'react';
import { formatCost, formatCount, formatDuration } from '../../../../system/text/units.js';
import type { RunLine } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { Card, Facts } from '../parts/layout.js';
import { folderName, titleOf, tokensText } from '../parts/wording.js';

const SHOWN = 8;

export function LiveRuns({ runs }: { runs: readonly RunLine[] }): ReactNode {
  if (runs.length === 0) return null;
  return (
    <Card title="Running now" aside={runs.length > SHOWN && `The latest ${SHOWN} of ${runs.length}`}>
      <ul className="live-runs">
        {runs.slice(0, SHOWN).map((line) => (
          <li key={line.run}>
            <span className="pulse" />
            <div className="clipped">
              <a href={runLink(line.run)}>{titleOf(line)}</a>
              <p className="muted small">{[folderName(line.project), line.agent, ...line.models].join(' · ')}</p>
            </div>
            <Facts
              facts={{
                Time: formatDuration(line.duration_ms),
                Steps: formatCount(line.steps),
                Tokens: tokensText(line),
                Cost: formatCost(line.cost),
              }}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
