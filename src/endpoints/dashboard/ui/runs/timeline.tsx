import { type ReactNode, useState } from 'react';
import type { Moment, RemarkMoment, RunDetail, ToolMoment } from '../../api.js';
import { Badge } from '../parts/badge.js';
import { Card, Pager } from '../parts/layout.js';
import { ACTION_LOOKS, clockText } from '../parts/wording.js';
import { DecisionEntry } from './decision-entry.js';

const REMARKS: Record<RemarkMoment['kind'], { label: string; hue: string }> = {
  goal: { label: 'Goal', hue: 'plain' },
  message: { label: 'Agent', hue: 'plain' },
  passed: { label: 'Passed', hue: 'reuse' },
  failed: { label: 'Failed', hue: 'halt' },
  finding: { label: 'Finding', hue: 'waste' },
  resumed: { label: 'Resumed', hue: 'plain' },
  gap: { label: 'Usage missing', hue: 'waste' },
};

/** `go` with no place asks for the end, which follows a live run. */
export function Timeline({ moments, total, page, go }: RunDetail['timeline'] & { go(from?: number): void }): ReactNode {
  const [showsRoutine, setShowsRoutine] = useState(false);
  const routine = moments.filter(isRoutine).length;
  const toggle = routine > 0 && (
    <label>
      <input type="checkbox" checked={showsRoutine} onChange={() => setShowsRoutine(!showsRoutine)} /> Show decisions to
      continue ({routine})
    </label>
  );
  return (
    <Card title="Timeline" aside={toggle}>
      <Pager
        from={moments[0]?.index ?? 0}
        shown={moments.length}
        total={total}
        size={page}
        go={(from) => go(from + page >= total ? undefined : from)}
      />
      <ol className="timeline">
        {moments
          .filter((moment) => showsRoutine || !isRoutine(moment))
          .map((moment) => (
            <li key={moment.index} className={`moment-${moment.kind}`}>
              <time className="muted small">{clockText(moment.ts)}</time>
              <span className={`dot ${hueOf(moment)}`} />
              {entryFor(moment)}
            </li>
          ))}
      </ol>
    </Card>
  );
}

function isRoutine(moment: Moment): boolean {
  return moment.kind === 'decision' && moment.decision.action === 'CONTINUE';
}

function hueOf(moment: Moment): string {
  if (moment.kind === 'decision') return ACTION_LOOKS[moment.decision.action].hue;
  if (moment.kind === 'tool') return moment.result?.ok === false ? 'halt' : 'plain';
  return REMARKS[moment.kind].hue;
}

function entryFor(moment: Moment): ReactNode {
  if (moment.kind === 'decision') return <DecisionEntry {...moment} />;
  if (moment.kind === 'tool') return <ToolEntry {...moment} />;
  return (
    <p className="lines">
      <strong>{REMARKS[moment.kind].label}</strong> {moment.text}
    </p>
  );
}

function ToolEntry({ name, input, result }: ToolMoment): ReactNode {
  return (
    <div>
      <p>
        <strong>{name}</strong> {input && <code>{input}</code>}{' '}
        {(result?.denied || result?.ok === false) && <Badge word={result.denied ? 'denied' : 'failed'} />}
      </p>
      {result?.output && <p className="output">{result.output}</p>}
    </div>
  );
}
