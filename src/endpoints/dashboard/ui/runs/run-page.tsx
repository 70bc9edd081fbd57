import { type ReactNode, useState } from 'react';
import { formatCompact, formatCost, formatCount, formatDuration, plural } from '../../../../system/text/units.js';
import type { RunDetail } from '../../api.js';
import { useApi } from '../data/use-api.js';
import { Badge, statusWord } from '../parts/badge.js';
import { Figure, PageHead } from '../parts/layout.js';
import { Notes, Pending } from '../parts/notices.js';
import { dateTimeText, estimate, saving, titleOf, tokensText } from '../parts/wording.js';
import { Attempts } from './attempts.js';
import { Timeline } from './timeline.js';

const BASIS = {
  reported: 'As reported',
  estimated: 'Estimated from list prices',
  partial: 'Some usage has no price',
  unknown: 'No usage or price is known',
};

export function RunPage({ run }: { run: string }): ReactNode {
  const [from, setFrom] = useState<number>();
  const { value: detail, problem } = useApi<RunDetail>(`/api/runs/${run}${from === undefined ? '' : `?from=${from}`}`);
  if (detail === undefined) {
    return (
      <>
        <PageHead title="Run" />
        <Pending problem={problem} />
      </>
    );
  }
  const { line, task, notes, timeline } = detail;
  const about = [dateTimeText(line.started_at), line.project, line.agent, ...line.models, line.run].join(' · ');
  return (
    <>
      <PageHead title={titleOf(line)} about={about}>
        <Badge word={statusWord(line)} detail={line.stop_reason} />
      </PageHead>
      <RunFigures {...detail} />
      <Notes notes={notes} />
      {task && <Attempts task={task} current={line.run} />}
      {timeline.total > 0 && <Timeline {...timeline} go={setFrom} />}
    </>
  );
}

function RunFigures({ line, summary, task }: RunDetail): ReactNode {
  const saved = task?.id === line.run && line.proof?.length !== 0 ? saving(task.saved_usd) : undefined;
  return (
    <dl className="figures">
      <Figure label="Cost" value={formatCost(line.cost)}>
        {BASIS[line.cost.basis]}
      </Figure>
      <Figure label="Tokens" value={tokensText(line)}>
        {summary && line.tokens
          ? `${formatCompact(summary.tokens.cache_read)} from the cache · ${formatCompact(summary.tokens.output)} output`
          : task && plural(task.attempts.length, 'attempt')}
      </Figure>
      <Figure label="Steps" value={formatCount(line.steps)}>
        {summary && `${plural(summary.tool_calls, 'tool call')} · `}
        {formatDuration(line.duration_ms)}
      </Figure>
      {task && saved ? (
        <Figure label="Saved, net of overhead" value={saved.text} tone={saved.tone}>
          {estimate(task.top_rung_usd)} on top rung · {estimate(task.overhead_usd)} overhead
        </Figure>
      ) : (
        summary && (
          <Figure label="Decisions" value={formatCount(summary.decisions.total)}>
            {formatCount(summary.decisions.applied)} applied · {estimate(summary.overhead.usd)} overhead
          </Figure>
        )
      )}
    </dl>
  );
}
