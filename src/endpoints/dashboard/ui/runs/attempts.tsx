import type { ReactNode } from 'react';
import type { Evidence } from '../../../../store/task-records/records.js';
import { formatCost, formatDuration, plural } from '../../../../system/text/units.js';
import { UNPROVEN } from '../../../../tasks/proof/proof.js';
import type { RunDetail } from '../../api.js';
import { runLink } from '../data/use-route.js';
import { Badge } from '../parts/badge.js';
import { Card } from '../parts/layout.js';
import { MAX_TITLE } from '../parts/wording.js';
import { Diff } from './diff.js';

type Task = NonNullable<RunDetail['task']>;

const KINDS = {
  fresh: 'fresh start',
  repair: 'repair',
  retry: 'retry',
  review: 'review',
  reuse: 'reuse of an earlier result',
  merge: 'merge of earlier stages',
};

export function Attempts({ task, current }: { task: Task; current: string }): ReactNode {
  const isWhole = task.id === current;
  const own = task.attempts.filter(({ run }) => run === current);
  const result = task.applied ? 'applied to the working tree' : task.branch && `left on ${task.branch}`;
  const aside = [`Ladder: ${task.ladder.join(' → ')}`, result].filter(Boolean).join(' · ');
  const shown = own.length > 0 ? own : task.attempts;
  return (
    <Card
      title={own.length > 0 ? 'Verdict' : 'Attempts'}
      aside={
        isWhole ? (
          <>
            {aside} {task.batch && <a href={runLink(task.batch)}>The whole batch</a>}
          </>
        ) : (
          <a href={runLink(task.id)}>The whole task</a>
        )
      }
    >
      {task.goal.length > MAX_TITLE && (
        <details>
          <summary>The whole goal</summary>
          <p className="lines">{task.goal}</p>
        </details>
      )}
      {shown.length === 0 && <p className="empty">No attempt has started.</p>}
      <ol className="attempts">
        {shown.map((attempt) => (
          <Attempt key={attempt.number} attempt={attempt} isLinked={isWhole} isOpen={attempt === shown.at(-1)} />
        ))}
      </ol>
    </Card>
  );
}

function Attempt(props: { attempt: Task['attempts'][number]; isLinked: boolean; isOpen: boolean }): ReactNode {
  const { number, run, kind, rung, verdict, cause, cost, evidence, diff, started_at, ended_at } = props.attempt;
  const { changed_files, changed_lines } = props.attempt;
  const changes = `${plural(changed_files, 'file')}, ${plural(changed_lines, 'line')}`;
  return (
    <li>
      <div className="attempt-head">
        <span className="ordinal">{number}</span>
        <h3>
          {rung} <span className="muted">{KINDS[kind]}</span>
        </h3>
        <Badge
          word={verdict ?? evidence[0]?.verdict ?? (ended_at === null ? 'unfinished' : 'no verdict')}
          detail={cause}
        />
        <span className="muted small number">
          {ended_at !== null && `${formatDuration(ended_at - started_at)} · `}
          {formatCost(cost)}
        </span>
        {run && props.isLinked && (
          <a className="small" href={runLink(run)} aria-label={`Timeline of attempt ${number}`}>
            Timeline
          </a>
        )}
      </div>
      {evidence.map((found, index) => (
        <Finding key={index} {...found} />
      ))}
      {diff ? (
        <details open={props.isOpen}>
          <summary>Diff: {changes}</summary>
          <Diff text={diff} />
        </details>
      ) : (
        changed_files > 0 && <p className="muted small">Changed {changes}; the diff is not kept.</p>
      )}
    </li>
  );
}

function Finding({ verifier, verdict, detail, command, output, failures, proof }: Evidence): ReactNode {
  // The detail of a command usually names it.
  const [before, ...after] = command ? detail.split(`\`${command}\``) : [detail];
  const subject = <code>{command ?? verifier}</code>;
  return (
    <div className="finding">
      <p>
        <Badge word={proof?.length === 0 ? UNPROVEN : verdict} />{' '}
        {after.length > 0 ? (
          <>
            {before}
            {subject}
            {after.join(command)}
          </>
        ) : (
          <>
            {subject} {detail}
          </>
        )}
      </p>
      {failures && (
        <details>
          <summary>Failing tests</summary>
          <pre>{failures.map(({ name, message }) => `${name}\n${message}`).join('\n\n')}</pre>
        </details>
      )}
      {output && (
        <details>
          <summary>Output</summary>
          <pre>{output}</pre>
        </details>
      )}
    </div>
  );
}
