import type { ReactNode } from 'react';
import { formatCost, formatDuration, formatTime, plural } from '../../../../system/text/units.js';
import type { ModelResult, PairResult } from '../../../../tasks/trials/answer/answer.js';
import {
  costPerSolvedText,
  falsePassText,
  gapText,
  harnessText,
  rangeText,
} from '../../../../tasks/trials/answer/wording.js';
import type { TrialView } from '../../queries/trials.js';
import { useApi } from '../data/use-api.js';
import { changeQuery } from '../data/use-route.js';
import { Card, PageHead } from '../parts/layout.js';
import { Pending, WithCode } from '../parts/notices.js';
import { type Column, Table } from '../parts/table.js';
import { TrialPlot } from './trial-plot.js';
import { TrialTasks } from './trial-tasks.js';

const MODEL_COLUMNS: Column<ModelResult>[] = [
  { title: 'Model', kind: 'fill', cell: ({ model }) => model },
  { title: 'Solved', kind: 'number', cell: ({ solved, tasks }) => `${solved}/${tasks}` },
  { title: '95% range', kind: 'number wide', cell: ({ interval }) => rangeText(interval) },
  { title: 'Cost', kind: 'number wide', cell: ({ cost }) => formatCost(cost) },
  { title: 'Per solved', kind: 'number', cell: costPerSolvedText },
  { title: 'Mean time', kind: 'number wide', cell: ({ duration_ms }) => formatDuration(duration_ms) },
  { title: 'Harness', kind: 'number wide', cell: harnessText },
];
const PAIR_COLUMNS: Column<PairResult>[] = [
  { title: 'Pair', cell: ({ model, against }) => `${model} against ${against}` },
  { title: 'Wins', kind: 'number', cell: ({ wins }) => wins },
  { title: 'Losses', kind: 'number', cell: ({ losses }) => losses },
  { title: 'The gap', cell: gapText },
];
const NO_TRIAL =
  'There has been no trial yet. `aac trial --dry-run` finds the tasks in a repository, and spends nothing.';

export function TrialsPage({ query }: { query: URLSearchParams }): ReactNode {
  const id = query.get('trial');
  const { value, problem } = useApi<TrialView>(`/api/trials${id ? `?trial=${encodeURIComponent(id)}` : ''}`);
  const answer = value?.answer;
  const about = answer
    ? `${answer.project}, ${formatTime(answer.started_at)}. It has spent ${formatCost(answer.spent)}, and claims no saving.`
    : 'Which model is good enough for your code.';
  return (
    <>
      <PageHead title="Trials" about={about}>
        {value && value.trials.length > 1 && (
          <select
            aria-label="Trial"
            value={answer?.trial}
            onChange={({ target }) => changeQuery({ trial: target.value })}
          >
            {value.trials.map(({ trial, project, models }) => (
              <option key={trial} value={trial}>
                {`${project.split(/[\\/]/).at(-1)}: ${models.join(', ')}`}
              </option>
            ))}
          </select>
        )}
      </PageHead>
      {!value && <Pending problem={problem} />}
      {value && !answer && (
        <p className="empty">
          <WithCode text={NO_TRIAL} />
        </p>
      )}
      {answer && answer.paired > 0 && <Results answer={answer} />}
      {answer && <TrialTasks answer={answer} />}
    </>
  );
}

function Results({ answer }: { answer: NonNullable<TrialView['answer']> }): ReactNode {
  const { models, pairs, paired, false_pass, ladder_text } = answer;
  return (
    <>
      <Card title="Models" aside={`Each tried the same ${plural(paired, 'task')}`}>
        <TrialPlot models={models} />
        <Table label="Models" columns={MODEL_COLUMNS} rows={models} keyOf={({ model }) => model} />
      </Card>
      {pairs.length > 0 && (
        <Card title="Pairs" aside="A win is a task that only the first solved">
          <Table
            label="Pairs"
            columns={PAIR_COLUMNS}
            rows={pairs}
            keyOf={({ model, against }) => `${model} ${against}`}
          />
        </Card>
      )}
      <Card title="Ladder">
        <p>{falsePassText(false_pass)}</p>
        <pre className="output">{ladder_text}</pre>
      </Card>
    </>
  );
}
