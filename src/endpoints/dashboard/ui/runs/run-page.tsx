import type { ReactNode } from 'react';
import { WITH_RESULT } from '../../../../history/reports/left-out.js';
import { formatCompact, formatCost, formatCount, formatDuration, plural } from '../../../../system/text/units.js';
import type { BatchDetail, RunDetail } from '../../api.js';
import { BatchPage } from '../batches/batch-page.js';
import { useApi } from '../data/use-api.js';
import { changeQuery } from '../data/use-route.js';
import { Badge, statusWord } from '../parts/badge.js';
import { Figure, PageHead } from '../parts/layout.js';
import { Notes, Pending } from '../parts/notices.js';
import { dateTimeText, endingText, estimate, saving, titleOf, tokensText } from '../parts/wording.js';
import { Attempts } from './attempts.js';
import { RunWasteCard } from './run-waste.js';
import { Timeline } from './timeline.js';

const BASIS = {
  reported: 'As reported',
  estimated: 'Estimated from list prices',
  partial: 'Some usage has no price',
  unknown: 'No usage or price is known',
};

export function RunPage({ run, from }: { run: string; from: string | null }): ReactNode {
  const { value: detail, problem } = useApi<RunDetail | BatchDetail>(
    `/api/runs/${run}${from === null ? '' : `?from=${from}`}`,
  );
  if (detail === undefined) {
    return (
      <>
        <PageHead title="Run" />
        <Pending problem={problem} />
      </>
    );
  }
  if ('stages' in detail) return <BatchPage {...detail} />;
  const { line, task, notes, waste, timeline } = detail;
  const hasFailedCheck =
    line.status === 'completed' && task?.attempts.some(({ run, verdict }) => run === line.run && verdict === 'FAIL');
  const about = [dateTimeText(line.started_at), line.project, line.agent, ...line.models, line.run].join(' · ');
  return (
    <>
      <PageHead title={titleOf(line)} about={about}>
        {hasFailedCheck ? (
          <Badge word="failed" detail="its check" />
        ) : (
          <Badge word={statusWord(line)} detail={endingText(line)} />
        )}
      </PageHead>
      <RunFigures {...detail} />
      <Notes notes={notes} />
      <RunWasteCard waste={waste} run={line.run} />
      {task && <Attempts task={task} current={line.run} />}
      {timeline.total > 0 && <Timeline {...timeline} go={(place) => changeQuery({ from: place ?? '' })} />}
    </>
  );
}

function RunFigures({ line, summary, task }: RunDetail): ReactNode {
  const isWholeTask = task?.id === line.run && line.proof?.length !== 0;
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
      {task && isWholeTask ? (
        <Saved task={task} line={line} />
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

function Saved({ task, line }: Pick<Required<RunDetail>, 'task' | 'line'>): ReactNode {
  const label = 'Saved, net of overhead';
  if (task.saved_usd === null && !WITH_RESULT.includes(task.status)) {
    const why = line.stop ? `${endingText(line)} stopped it with` : 'It has';
    return (
      <Figure label={label} value="–">
        {why} no result to compare
      </Figure>
    );
  }
  const { text, tone } = saving(task.saved_usd);
  return (
    <Figure label={label} value={text} tone={tone}>
      {estimate(task.top_rung_usd)} on top rung · {estimate(task.overhead_usd)} overhead
    </Figure>
  );
}
